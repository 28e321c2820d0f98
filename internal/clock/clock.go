// Package clock gives the time that evidence states.
package clock

// @relation(TOR-SIGN-12, scope=file)

import (
	"fmt"
	"os"
	"strconv"
	"time"
)

// Now is the present second in UTC, or SOURCE_DATE_EPOCH if that is set.
func Now() (time.Time, error) {
	epoch := os.Getenv("SOURCE_DATE_EPOCH")
	if epoch == "" {
		return time.Now().UTC().Truncate(time.Second), nil
	}
	seconds, err := strconv.ParseUint(epoch, 10, 37)
	if err != nil {
		return time.Time{}, fmt.Errorf("SOURCE_DATE_EPOCH is %q; set it to a number of seconds since 1970", epoch)
	}
	return time.Unix(int64(seconds), 0).UTC(), nil
}
