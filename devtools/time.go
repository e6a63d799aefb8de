package devtools

import (
	"math"
	"time"
)

// Time is the time of an event. In JSON it is UTC with microseconds.
type Time struct{ time.Time }

// MarshalJSON implements json.Marshaler.
func (t Time) MarshalJSON() ([]byte, error) {
	return []byte(t.UTC().Format(`"2006-01-02T15:04:05.000000-07:00"`)), nil
}

func milliseconds(d time.Duration) float64 { return math.Round(d.Seconds()*1e4) / 10 }
