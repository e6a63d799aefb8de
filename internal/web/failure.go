package web

// IsCancellation reports whether Firefox's name for a network error means that the request was called off.
func IsCancellation(name string) bool {
	return name == "NS_BINDING_ABORTED" || name == "NS_ERROR_ABORT"
}
