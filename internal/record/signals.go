package record

// Signals is what a testlet's case recorded over time.
type Signals struct{}
