package lspclient

import (
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// MethodSettle is a request of dossier's own, which is answered once all diagnostics are up to date.
const MethodSettle = "dossier/settle"

// Codec has a connection read and write the unions of the protocol. The library keeps its own for handlers that
// take messages out of order.
type Codec struct{}

// Marshal encodes parameters or a result.
func (Codec) Marshal(v any) ([]byte, error) { return protocol.Marshal(v) }

// Unmarshal decodes parameters or a result.
func (Codec) Unmarshal(data []byte, v any) error {
	raw, isRaw := v.(*jsonrpc2.RawMessage)
	if isRaw {
		*raw = slices.Clone(data)
		return nil
	}
	return protocol.Unmarshal(data, v)
}
