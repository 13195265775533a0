// Package recon holds payrecon's rules. It does no I/O and reads no clock.
//
// [Facts] are what payrecon was told. [Rules.Group] sorts them into items and folds each
// into a [Status]; [Judge] says whether an item is matched, waiting or an exception; and a
// [Tally] adds the verdicts up to a [Report] with its [Proof]. The order of the facts, and
// any repeats among them, change nothing.
package recon
