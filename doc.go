// Package dossier has no code of its own. The program is cmd/dossier, and its
// stages are, in the order in which data flows: ingest, ism, execute, trace,
// coverage, rules and evidence. See docs/architecture.md.
package dossier
