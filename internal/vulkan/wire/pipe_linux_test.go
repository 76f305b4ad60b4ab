package wire

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

func TestMessagesOfAnySizeArriveWhole(t *testing.T) {
	c, _, err := Create()
	if err != nil {
		t.Fatal(err)
	}
	pipe := c.Replies[ReplyPipes-1]
	pipe.written.value.Store(1<<32 - 1000) // the counters wrap around soon
	pipe.consumed.value.Store(1<<32 - 1000)
	random := rand.NewChaCha8([32]byte{1})
	sizes := rand.New(random)
	messages := make([][]byte, 200)
	for i := range messages {
		messages[i] = make([]byte, HeaderSize+sizes.IntN(1<<(i%22)))
		_, _ = random.Read(messages[i])
		Seal(messages[i], uint32(i))
	}
	go func() {
		for _, message := range messages {
			pipe.Write(message)
		}
	}()
	reader := NewReader(pipe)
	for i, want := range messages {
		if tag, body := reader.Next(); tag != uint32(i) || !bytes.Equal(body, want[HeaderSize:]) {
			t.Fatalf("message %d of %d bytes arrives as message %d of %d", i, len(want)-HeaderSize, tag, len(body))
		}
	}
}
