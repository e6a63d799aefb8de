package webdriver

import "context"

// HeldSecrets gives [Options.OnPassword] the values of all the secret fields that the
// frame's scripts can reach, and returns them. Without that option it does nothing.
func (f *Frame) HeldSecrets(ctx context.Context) (values []string, err error) {
	if f.browser().options.OnPassword != nil {
		err = f.Call(ctx, heldSecretsFunc, &values)
	}
	return values, err
}
