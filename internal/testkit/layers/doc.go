// Package layers has the test that holds the module's imports to its layers. docs/architecture.md describes them.
package layers
