package account

import "context"

type clientAddressKey struct{}

// WithClientAddress returns a context for the calls of the client at address. Password hashing is shared between
// addresses, and logins are limited per address.
func WithClientAddress(ctx context.Context, address string) context.Context {
	return context.WithValue(ctx, clientAddressKey{}, address)
}

// getClientAddress returns "" for a call that no client has made, such as that of a command.
func getClientAddress(ctx context.Context) string {
	address, _ := ctx.Value(clientAddressKey{}).(string)
	return address
}
