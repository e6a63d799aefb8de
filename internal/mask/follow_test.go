package mask

import "testing"

func TestAFoundTokenStaysHidden(t *testing.T) {
	token := fill("‹x40›")
	for _, text := range []string{"Your new token has been generated.\n" + token, "Or enter the secret: " + token, `{"api_key":"` + token + `"}`} {
		m := New()
		m.Text(text)
		if got := m.Text(token); got != Hidden {
			t.Errorf("after %q, the token came out as %s", text, got)
		}
	}
}

func TestFoundWordsAndReferencesAreNotFollowed(t *testing.T) {
	const ordinary = "Passwort heading1 550e8400-e29b-41d4-a716-446655440000"
	m := New()
	m.Text(`{"password":"Passwort","token":"heading1","Cookie":"recentOrder=550e8400-e29b-41d4-a716-446655440000"}`)
	if got := m.Text(ordinary); got != ordinary {
		t.Errorf("it became %s", got)
	}
}
