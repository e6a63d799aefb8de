package reply

import (
	"strings"
	"testing"

	"mcp-server-webdriver/internal/mask"
)

func TestASecretIsHiddenInThePartsBeforeTheOneThatGivesItAway(t *testing.T) {
	const secret = "FAKE2NOT7REAL4FAKE2NOT7REAL4FAKE"
	r := &Reply{Builder: Builder{Masker: mask.New()}}
	r.PageText(`img "`+secret+`"`, "Or enter the secret: "+secret)
	if text := r.Text(); strings.Count(text, mask.Hidden) != 2 {
		t.Errorf("the reply is %s", text)
	}
}

func TestASecretIsHiddenInTheStepsBeforeTheOneThatGivesItAway(t *testing.T) {
	const secret = "FAKE2NOT7REAL4FAKE2NOT7REAL4FAKE"
	masker := mask.New()
	batch := New(masker, nil, 0)
	for _, line := range []string{secret, "Or enter the secret: " + secret} {
		step := New(masker, nil, 0)
		step.PageText(line)
		batch.AddStep("Step", step)
	}
	if text := batch.Text(); strings.Count(text, mask.Hidden) != 2 {
		t.Errorf("the reply is %s", text)
	}
}
