//go:build integration

package firefox

import "testing"

func TestLaunch(t *testing.T) {
	s, err := Launch(t.Context(), Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("%+v", s.Info)
	if err := s.Conn.Call(t.Context(), "browsingContext.getTree", nil, nil); err != nil {
		t.Error(err)
	}
	if err := s.Close(); err != nil {
		t.Error(err)
	}
}
