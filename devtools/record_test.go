package devtools

import (
	"flag"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"

	"mcp-server-webdriver/webdriver/bidi"
)

func init() {
	_ = flag.Set("rapid.seed", "1") // the command line can choose another
}

func TestBufferKeepsItsLimitsAndItsCount(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var b eventBuffer[*message]
		text := strings.Repeat("x", rapid.IntRange(0, maxKeptText).Draw(t, "size"))
		added := rapid.IntRange(1, 3*maxBufferEntries).Draw(t, "added")
		for i := range added {
			b.add(&message{cursor: Cursor(i), early: i < firstErrorsKept, thrown: thrown{text: excerptOf(text, maxKeptText)}})
		}
		kept := len(b.items)
		if kept > maxBufferEntries || b.bytes > maxBufferBytes || b.bytes != kept*len(text) || kept+b.dropped != added {
			t.Fatalf("%d entries of %d bytes, and %d dropped", kept, b.bytes, b.dropped)
		}
		if first, last := b.items[0].cursor, b.items[kept-1].cursor; first != 0 || last != Cursor(added-1) {
			t.Fatalf("the entries run from %d to %d", first, last)
		}
	})
}

func TestNoCutExposesASecret(t *testing.T) {
	const secret, limit = "SECRET-SECRET-SECRET-SECRET", 100
	r := &Recorder{options: Options{Mask: func(s string) string { return strings.ReplaceAll(s, secret, "*") }}}
	rapid.Check(t, func(t *rapid.T) {
		// Masking shrinks the text, which can bring the end of the excerpt into view.
		text := strings.Repeat("é", rapid.IntRange(0, limit).Draw(t, "before")) + strings.Repeat(secret, rapid.IntRange(1, 200).Draw(t, "secrets"))
		if shown := r.showStart(text, limit); strings.Contains(shown, "S") || !utf8.ValidString(shown) {
			t.Fatalf("shown as %q", shown)
		}
	})
}

func TestAnEntryHasTheTimeOfItsEventNotOfItsArrival(t *testing.T) {
	var record tabRecord
	record.recordLog(record.logOf(&bidi.LogEntry{Type: "console", Level: "info", Method: "log", Text: "early", Timestamp: 1500}), 1)
	if got := record.logs.items[0].time; !got.Equal(time.UnixMilli(1500)) {
		t.Errorf("the entry's time is %s", got)
	}
}

func BenchmarkRecordLog(b *testing.B) {
	var t tabRecord
	entry := &bidi.LogEntry{Type: "console", Level: "info", Method: "log", Text: "state Object(1)", Args: []bidi.RemoteValue{
		{Type: "string", Value: []byte(`"state"`)},
		{Type: "object", Value: []byte(`[["count",{"type":"number","value":1}]]`)},
	}}
	for b.Loop() {
		t.recordLog(t.logOf(entry), 1)
	}
}
