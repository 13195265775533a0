package soap

// Assumption is something that a client believes about a Jack Henry service, and that no vendor
// text confirmed.
type Assumption struct {
	// What is assumed, and Value is the form of it that is in force.
	What, Value string
	// Setting overrides it. It is empty where only a new build can.
	Setting string
}
