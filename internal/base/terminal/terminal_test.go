package terminal

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func shown(t rapid.TB, writes ...string) string {
	var out bytes.Buffer
	w := NewWriter(&out)
	for _, text := range writes {
		if n, err := w.Write([]byte(text)); n != len(text) || err != nil {
			t.Fatalf("wrote %d of %d bytes: %v", n, len(text), err)
		}
	}
	return out.String()
}

func TestWriter(t *testing.T) {
	tests := []struct{ name, text, want string }{
		{"plain", "größe\t= 日本\n", "größe\t= 日本\n"},
		{"Windows line", "a\r\nb\n", "a\r\nb\n"},
		{"escape", "\x1b[2J\n", `\u001b[2J` + "\n"},
		{"return, backspace, bell, delete", "a\rb\b\a\x7f", `a\u000db\u0008\u0007\u007f`},
		{"8-bit control", "\u009b2J \x9b2J", `\u009b2J ` + "\ufffd2J"},
		{"change of direction", "a\u202eb", `a\u202eb`},
		{"longer than the buffer", strings.Repeat("\x00", 5000), strings.Repeat(`\u0000`, 5000)},
	}
	for _, tt := range tests {
		for cut := range min(len(tt.text), 20) {
			if got := shown(t, tt.text[:cut], tt.text[cut:]); got != tt.want {
				t.Errorf("%s, cut at %d: got %q, want %q", tt.name, cut, got, tt.want)
			}
		}
	}
}

func TestJSONKeepsItsMeaning(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.String().Draw(t, "text") + "\x7f\u009b\u202e"
		encoded, err := json.Marshal(want)
		if err != nil {
			t.Fatal(err)
		}
		var got string
		if err := json.Unmarshal([]byte(shown(t, string(encoded))), &got); err != nil || got != want {
			t.Fatalf("got %q and %v, want %q", got, err, want)
		}
	})
}
