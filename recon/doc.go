// Package recon holds payrecon's rules. It does no I/O and reads no clock.
//
// [Facts] are what payrecon was told. [Rules.Group] sorts them into items and folds each
// into a [Status], and [Judge] says whether an item is matched, waiting or an exception. The
// order of the facts, and any repeats among them, change nothing.
package recon
