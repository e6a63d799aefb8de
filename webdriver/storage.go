package webdriver

import "context"

// StorageArea is localStorage or sessionStorage.
type StorageArea string

// The storage areas.
const (
	LocalStorage   StorageArea = "local"
	SessionStorage StorageArea = "session"
)

// Storage returns every entry of a storage area.
func (f *Frame) Storage(ctx context.Context, area StorageArea) (entries map[string]string, err error) {
	err = f.Call(ctx, readStorageFunc, &entries, area)
	return entries, err
}

// SetStorage writes one entry.
func (f *Frame) SetStorage(ctx context.Context, area StorageArea, key, value string) error {
	return f.Call(ctx, writeStorageFunc, nil, area, []StateItem{{key, value}})
}

// ClearStorage removes one entry, or all if key is "".
func (f *Frame) ClearStorage(ctx context.Context, area StorageArea, key string) error {
	return f.Call(ctx, clearStorageFunc, nil, area, key)
}
