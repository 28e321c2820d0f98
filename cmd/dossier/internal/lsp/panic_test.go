package lsp

import (
	"context"
	"net"
	"strings"
	"testing"

	"github.com/dossier/dossier/internal/lspclient"
	"github.com/dossier/dossier/internal/together"
)

func init() {
	methods["test/fault"] = func(*server, []byte) (work, error) {
		return func(context.Context) (any, error) {
			together.Each(2, func(int) { panic("a fault in a job") })
			return nil, nil
		}, nil
	}
}

func TestAPanicDoesNotEndTheServer(t *testing.T) {
	editor, server := net.Pipe()
	served := make(chan error, 1)
	go func() { served <- Serve(t.Context(), server, "") }()
	c, err := lspclient.Connect(t.Context(), editor, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	err = c.Call("test/fault", nil, nil)
	if err == nil || !strings.Contains(err.Error(), "a fault in a job") {
		t.Errorf("the request gives %v", err)
	}
	if errClose, errServe := c.Close(), <-served; errClose != nil || errServe != nil {
		t.Errorf("the session ends with %v and %v", errClose, errServe)
	}
}
