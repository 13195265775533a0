package paycenter

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"payrecon/recon"
)

const maxPathNames = 8

var (
	fieldPath = regexp.MustCompile(fmt.Sprintf(`^[\w-]{1,64}(\.[\w-]{1,64}){0,%d}$`, maxPathNames-1))
	urlPath   = regexp.MustCompile(`^(/(\{routing_number\}|\{environment\}|[\w~-][\w.~-]*))+$`)
	plainText = regexp.MustCompile(`^[!-~][ -~]{0,63}$`)
)

// key names a field in the settings. Its first word says which message holds the field.
type key string

// messages names, by a key's first word, what holds the field.
var messages = map[string]string{"request": "a request", "reply": "a reply", "duplicate": "the answer to a duplicate"}

func (k key) message() string {
	word, _, _ := strings.Cut(string(k), "_")
	return messages[word]
}

func (k key) isStatus() bool { return strings.HasPrefix(string(k), "status_") }

func (k key) isSent() bool { return k.message() == requestAmount.message() }

// field is one part of the contract that a bank can correct.
type field struct {
	key         key
	value, what string
	// only is the one API that has the field. It is empty if both do.
	only, confirmedIn recon.API
	// optional lets an empty override leave the field out.
	optional bool
}

func fieldsOf(api recon.API) []field {
	return slices.DeleteFunc(slices.Clone(fields), func(f field) bool { return f.only != "" && f.only != api })
}

func (f field) inWords() string {
	if message := f.key.message(); message != "" {
		return fmt.Sprintf("where %s has %s", message, f.what)
	}
	return f.what
}

// expects says what form the field takes, and whether value has it.
func (f field) expects(value string) (form string, fits bool) {
	switch f.key {
	case sendPath:
		return "a path with no host or query, such as " + f.value, urlPath.MatchString(value)
	case retiredPath:
		return "a path with no host or query, such as " + v1Path, value == "" || urlPath.MatchString(value)
	case notFoundCode:
		return "an error's code, of up to five digits or a short word", value == "" || anyCode.MatchString(value)
	case userName, statusPending, statusAccepted, statusRejected, statusFailed:
		return "1 to 64 ASCII characters", plainText.MatchString(value)
	}
	return fmt.Sprintf("1 to %d names joined by dots, such as %s", maxPathNames, f.value), fieldPath.MatchString(value) || f.optional && value == ""
}

// contract is one API's fields, with a bank's overrides.
type contract struct {
	api    recon.API
	fields []field
	values map[key]string
}

// CheckFields says what is wrong with the configuration's API or Fields, if anything. A client
// made in spite of that refuses every request.
func CheckFields(config Config) error {
	_, err := newContract(config)
	return err
}

func newContract(config Config) (contract, error) {
	c := contract{api: config.api(), fields: fieldsOf(config.api()), values: map[key]string{}}
	if c.api != recon.PIPA && c.api != recon.Legacy {
		return c, fmt.Errorf("%s.api is %q: use %s or %s", config.table(), c.api, recon.PIPA, recon.Legacy)
	}
	var known []string
	for _, f := range c.fields {
		c.values[f.key], known = f.value, append(known, string(f.key))
	}
	for _, name := range slices.Sorted(maps.Keys(config.Fields)) {
		at, value := slices.Index(known, name), config.Fields[name]
		if at < 0 {
			return c, fmt.Errorf("%s is not a field of the %s API: use %s", config.setting(key(name)), c.api, strings.Join(known, ", "))
		}
		if form, fits := c.fields[at].expects(value); !fits {
			return c, fmt.Errorf("%s is %q: use %s", config.setting(key(name)), value, form)
		}
		c.values[key(name)] = value
	}
	for i, a := range c.fields {
		for _, b := range c.fields[:i] {
			if a.key.isStatus() && b.key.isStatus() && strings.EqualFold(c.values[a.key], c.values[b.key]) {
				return c, fmt.Errorf("%s and %s are both %q: give each a word of its own", config.setting(a.key), config.setting(b.key), c.values[a.key])
			}
			if c.collide(a.key, b.key) {
				return c, fmt.Errorf("%s (%s) collides with %s (%s): give each a place of its own",
					config.setting(a.key), c.values[a.key], config.setting(b.key), c.values[b.key])
			}
		}
	}
	return c, nil
}

// collide reports whether two fields could be one, or one lie inside the other. Case is ignored,
// as many servers ignore it.
func (c contract) collide(a, b key) bool {
	if a.message() == "" || a.message() != b.message() || c.values[a] == "" || c.values[b] == "" {
		return false
	}
	short, long := strings.ToLower("."+c.values[a]+"."), strings.ToLower("."+c.values[b]+".")
	if len(short) > len(long) {
		short, long = long, short
	}
	if a.isSent() {
		return strings.HasPrefix(long, short)
	}
	return strings.Contains(long, short) // a reply's path is found at any depth
}

// path is empty for a field that this API lacks, or that is left out.
func (c contract) path(k key) []string {
	return strings.FieldsFunc(c.values[k], func(r rune) bool { return r == '.' })
}

// lookupPaths are all the places where a payment may be. A legacy path names the rail, and knows
// only that rail's payments. RTP's is the default, so any installation may have paid by it.
func (c contract) lookupPaths(config Config) []string {
	if c.api != recon.Legacy {
		return []string{pipaPath}
	}
	paths := []string{c.values[sendPath]}
	for _, path := range slices.Concat([]string{v1Path}, config.EarlierPaths) {
		known := append([]string{c.values[retiredPath]}, paths...)
		if !slices.ContainsFunc(known, func(other string) bool { return address(config, other) == address(config, path) }) {
			paths = append(paths, path)
		}
	}
	return paths
}

func address(config Config, path string) string {
	return strings.TrimRight(config.URL, "/") + strings.NewReplacer(
		"{routing_number}", url.PathEscape(string(config.Institution.RoutingNumber)),
		"{environment}", url.PathEscape(config.Institution.Environment),
	).Replace(path)
}

func (c Config) api() recon.API { return cmp.Or(c.API, recon.PIPA) }

func (c Config) table() string { return cmp.Or(c.Table, defaultTable) }

func (c Config) setting(k key) string { return c.table() + ".fields." + string(k) }
