package together_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dossier/dossier/internal/together"
)

func TestAPanicReachesWhoeverWaits(t *testing.T) {
	var group together.Group
	finished := false
	group.Go(func() { panic("a fault") })
	group.Go(func() { finished = true })
	defer func() {
		raised := fmt.Sprint(recover())
		if !finished || !strings.HasPrefix(raised, "a fault") || !strings.Contains(raised, "together_test.go") {
			t.Errorf("the other job has finished: %t; Wait raised %s", finished, raised)
		}
	}()
	group.Wait()
}
