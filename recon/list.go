package recon

import "slices"

// appendNew adds value to a short list, unless it is zero or already there.
func appendNew[T comparable](list []T, value T) []T {
	var zero T
	if value == zero || slices.Contains(list, value) {
		return list
	}
	return append(list, value)
}

// FirstOf returns the first element, or zero.
func FirstOf[T any](list []T) (first T) {
	if len(list) > 0 {
		return list[0]
	}
	return first
}
