package devtools

import (
	"slices"

	"mcp-server-webdriver/internal/inspector"
)

// maxWaitingInitiators bounds those whose requests never show, as when the cache answers.
const maxWaitingInitiators = 256

// initiator is what made a request.
type initiator struct {
	cursor      Cursor
	url         string
	stack       []Position
	isWorker    bool
	isAnonymous bool
}

// recordInitiator keeps one for its request, which Firefox announces a moment later.
func (t *tabRecord) recordInitiator(made inspector.Initiator, now Cursor) {
	if len(t.initiators) == maxWaitingInitiators {
		t.initiators = t.initiators[1:]
	}
	t.initiators = append(t.initiators, initiator{now, made.URL, framesOf(made.Stack), made.IsWorker, made.IsAnonymous})
}

func (t *tabRecord) takeInitiator(url string) (taken initiator) {
	if i := slices.IndexFunc(t.initiators, func(waiting initiator) bool { return waiting.cursor >= t.page.start && sameResource(waiting.url, url) }); i >= 0 {
		taken = t.initiators[i]
		t.initiators = slices.Delete(t.initiators, i, i+1)
	}
	return taken
}

// recordWorkerAnswer keeps the URL that a service worker has answered, until Firefox announces that answer.
func (t *tabRecord) recordWorkerAnswer(answer inspector.WorkerAnswer) {
	t.workerAnswers = append(t.workerAnswers[max(len(t.workerAnswers)+1-maxWaitingInitiators, 0):], answer.URL)
}

func (t *tabRecord) takeWorkerAnswer(url string) bool {
	i := slices.IndexFunc(t.workerAnswers, func(answered string) bool { return sameResource(answered, url) })
	if i >= 0 {
		t.workerAnswers = slices.Delete(t.workerAnswers, i, i+1)
	}
	return i >= 0
}

// madeAt is the line of the page's own code that made a request, if there is one.
func (l *locator) madeAt(e *exchange) Position {
	if at := l.blame(e.madeBy.stack); !at.library {
		return at.Relative(l.pageURL)
	}
	return Position{}
}
