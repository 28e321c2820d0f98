// Package together runs jobs side by side as if they had run in the goroutine that waits for them: a panic in one
// is raised there, where a caller that must live on can recover from it.
package together

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// A Group is a sync.WaitGroup that hands on a panic. Its zero value is ready to use.
type Group struct {
	jobs sync.WaitGroup
	Catch
}

// Go starts a job.
func (g *Group) Go(job func()) {
	g.jobs.Go(func() {
		defer g.Keep()
		job()
	})
}

// Wait returns when all jobs have ended.
func (g *Group) Wait() {
	g.jobs.Wait()
	g.Raise()
}

// Each calls a job with every number below n, on as many goroutines as there are processors.
func Each(n int, job func(i int)) {
	var workers Group
	var taken atomic.Int64
	for range min(runtime.GOMAXPROCS(0), n) {
		workers.Go(func() {
			for i := taken.Add(1); i <= int64(n); i = taken.Add(1) {
				job(int(i - 1))
			}
		})
	}
	workers.Wait()
}

// A Catch carries a panic out of goroutines that something else starts. Its zero value is ready to use.
type Catch struct{ first atomic.Pointer[string] }

// Keep is to be deferred in each goroutine.
func (c *Catch) Keep() {
	fault := recover()
	if fault != nil {
		c.first.CompareAndSwap(nil, new(fmt.Sprintf("%v\n\n%s", fault, debug.Stack())))
	}
}

// Raise panics if a goroutine did.
func (c *Catch) Raise() {
	fault := c.first.Load()
	if fault != nil {
		panic(*fault)
	}
}
