package webdriver

import (
	"context"
	"time"
)

// Visit is a page in the profile's history.
type Visit struct {
	URL   string    `json:"url"`
	Title string    `json:"title"`
	Last  time.Time `json:"last_visit"`
	Count int       `json:"visits"`
}

// History returns up to limit pages, the latest first, whose URL or title has every word of query.
func (b *Browser) History(ctx context.Context, query string, since time.Time, limit int) ([]Visit, error) {
	b.addonUse.Lock()
	defer b.addonUse.Unlock()
	var items []struct {
		URL, Title    string
		LastVisitTime float64
		VisitCount    int
	}
	search := map[string]any{"text": query, "startTime": max(since.UnixMilli(), 0), "maxResults": limit}
	err := b.askAddon(ctx, "history", map[string]any{"history": search}, &items)
	visits := make([]Visit, len(items))
	for i, item := range items {
		visits[i] = Visit{item.URL, item.Title, time.UnixMilli(int64(item.LastVisitTime)).UTC(), item.VisitCount}
	}
	return visits, err
}

func (b *Browser) removeFromHistory(ctx context.Context, urls []string) error {
	b.addonUse.Lock()
	defer b.addonUse.Unlock()
	return b.askAddon(ctx, "history", map[string]any{"forget": urls}, nil)
}
