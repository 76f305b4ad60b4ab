package overwrite

import (
	"os"
	"strings"
	"testing"
)

func TestCheck(t *testing.T) {
	t.Chdir(t.TempDir())
	tests := []struct{ name, contents, want string }{
		{"old.png", "\x89PNG", ""},
		{"old.bin", "1234", ""},
		{"empty.frag", "", ""},
		{"input.png", "\x89PNG", "is an input"},
		{"lit.FRAG", "void main() {}", "is a script, shader or model"},
		{"script.txt", "\ufeff\n#!amber\n", "is a script, shader or model"},
		{"module.bin", "\x03\x02\x23\x07" + strings.Repeat("\x00", 16), "is a script, shader or model"},
	}
	for _, tt := range tests {
		if err := os.WriteFile(tt.name, []byte(tt.contents), 0o666); err != nil {
			t.Fatal(err)
		}
		names := []string{tt.name}
		if link := tt.name + ".xml"; os.Symlink(tt.name, link) == nil { // Windows may allow none
			names = append(names, link)
		}
		for _, name := range names {
			err := Check(name, "absent.png", "./input.png")
			if (err == nil) != (tt.want == "") || err != nil && !strings.Contains(err.Error(), tt.want) {
				t.Errorf("%s: got %v, want %q", name, err, tt.want)
			}
		}
	}
}
