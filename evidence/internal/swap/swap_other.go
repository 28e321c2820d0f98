//go:build !linux && !darwin

package swap

import "errors"

func exchange(_, _ string) error { return errors.ErrUnsupported }

func lock(string) (unlock func() error, err error) { return nil, errors.ErrUnsupported }
