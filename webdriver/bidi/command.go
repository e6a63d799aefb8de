package bidi

import "context"

// Sender sends a command, and decodes its result.
type Sender interface {
	Command(ctx context.Context, method string, params, result any) error
}

// Command is a method's name, with the types of its parameters and its result.
type Command[P, R any] string

// Empty stands for no parameters, or no result.
type Empty struct{}

// Call sends the command and returns its result.
func (c Command[P, R]) Call(ctx context.Context, via Sender, params P) (result R, err error) {
	err = via.Command(ctx, string(c), params, &result)
	return result, err
}

// Do sends the command and drops its result.
func (c Command[P, R]) Do(ctx context.Context, via Sender, params P) error {
	return via.Command(ctx, string(c), params, nil)
}
