package paycenter

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

const maxDepth = 32

var errNotJSON = errors.New("its reply is not JSON")

// node is a JSON value. Unlike a map, a tree of them keeps a name that is given twice.
type node struct {
	// name is empty for the root and for an array's elements.
	name string
	// value is a string, a json.Number, a bool, nil, or the json.Delim that opens the children.
	value    json.Token
	children []node
}

func parseJSON(body []byte) (node, error) {
	body = bytes.TrimPrefix(body, []byte("\uFEFF"))
	if !json.Valid(body) {
		return node{}, errNotJSON
	}
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.UseNumber()
	return parseNode(decoder, 1)
}

// parseNode is for valid JSON, whose every token can be read.
func parseNode(decoder *json.Decoder, depth int) (n node, err error) {
	n.value, _ = decoder.Token()
	if _, opens := n.value.(json.Delim); !opens {
		return n, nil
	}
	if depth > maxDepth {
		return node{}, fmt.Errorf("its reply is nested over %d deep", maxDepth)
	}
	for decoder.More() {
		var key json.Token
		if n.value == json.Delim('{') {
			key, _ = decoder.Token()
		}
		child, err := parseNode(decoder, depth+1)
		if err != nil {
			return node{}, err
		}
		child.name, _ = key.(string)
		n.children = append(n.children, child)
	}
	_, err = decoder.Token()
	return n, err
}

// find follows a path of names, taking each at the shallowest depth where it occurs.
func (n node) find(path ...string) []node {
	found := []node{n}
	for _, name := range path {
		var next []node
		for _, parent := range found {
			next = append(next, shallowest(parent.children, name)...)
		}
		found = next
	}
	return found
}

func shallowest(level []node, name string) []node {
	var found []node
	for len(level) > 0 && found == nil {
		var below []node
		for _, n := range level {
			if n.name == name {
				found = append(found, n)
			}
			below = append(below, n.children...)
		}
		level = below
	}
	return found
}

// at follows a path of names, each directly inside the last.
func (n node) at(path ...string) []node {
	if len(path) == 0 {
		return []node{n}
	}
	var found []node
	for _, child := range n.children {
		if child.name == path[0] {
			found = append(found, child.at(path[1:]...)...)
		}
	}
	return found
}

// put sets the value at a path, and makes the objects that lead to it.
func (n *node) put(path []string, value json.Token) {
	if len(path) == 0 {
		n.value = value
		return
	}
	at := slices.IndexFunc(n.children, func(child node) bool { return child.name == path[0] })
	if at < 0 {
		at, n.children = len(n.children), append(n.children, node{name: path[0]})
	}
	n.children[at].put(path[1:], value)
}

// MarshalJSON writes a tree that put made, in the order of making.
func (n node) MarshalJSON() ([]byte, error) {
	if len(n.children) == 0 {
		return json.Marshal(n.value)
	}
	members := make([][]byte, len(n.children))
	for i, child := range n.children {
		value, err := child.MarshalJSON()
		if err != nil {
			return nil, err
		}
		members[i] = fmt.Appendf(nil, "%q:%s", child.name, value)
	}
	return fmt.Appendf(nil, "{%s}", bytes.Join(members, []byte(","))), nil
}
