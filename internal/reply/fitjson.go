package reply

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"unicode/utf8"
)

const (
	// An object with more members than this is a map, and is cut like a list. In a smaller one, each member keeps a share.
	maxRecordMembers = 20
	omissionChars    = 90
)

// member is an item of a list, or a member of an object with its `"key":` prefix.
type member struct{ prefix, value []byte }

func (m member) size() int { return utf8.RuneCount(m.prefix) + utf8.RuneCount(m.value) + 1 }

// membersOf splits a valid JSON list or object, keeping its order.
func membersOf(data []byte) []member {
	var members []member
	decoder := json.NewDecoder(bytes.NewReader(data))
	_, _ = decoder.Token()
	for decoder.More() {
		var m member
		if data[0] == '{' {
			key, _ := decoder.Token()
			m.prefix, _ = EncodeJSON(key)
			m.prefix = append(m.prefix, ':')
		}
		if decoder.Decode((*json.RawMessage)(&m.value)) != nil {
			break
		}
		members = append(members, m)
	}
	return members
}

// joinMembers makes a list or object of the same kind as like.
func joinMembers(like []byte, members []member) []byte {
	out := []byte{like[0]}
	for i, m := range members {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(append(out, m.prefix...), m.value...)
	}
	return append(out, like[len(like)-1])
}

// prepend puts JSON text first in a list or object.
func prepend(data []byte, first string) []byte {
	if len(data) > 2 {
		first += ","
	}
	return slices.Concat(data[:1], []byte(first), data[1:])
}

func markUntrusted(data []byte) []byte {
	switch data[0] {
	case '{':
		return prepend(data, untrustedMember)
	case '[':
		items := membersOf(data)
		for i := range items {
			items[i].value = markUntrusted(items[i].value)
		}
		return joinMembers(data, items)
	case 'n':
		return []byte("[]") // a nil slice
	}
	return data
}

func withNote(data []byte, note string) []byte {
	if note == "" {
		return data
	}
	text, _ := EncodeJSON(note)
	if data[0] == '[' {
		return prepend(data, fmt.Sprintf(`{"note":%s}`, text))
	}
	return prepend(data, fmt.Sprintf(`"note":%s`, text))
}

// fitJSON cuts valid JSON down to about budget characters, and keeps it valid.
// offset skips items of the outermost lists and maps, or characters of a lone string.
func fitJSON(data []byte, budget, offset int) []byte {
	if offset == 0 && utf8.RuneCount(data) <= budget {
		return data
	}
	switch data[0] {
	case '"':
		return fitString(data, budget, offset)
	case '[', '{':
		members := membersOf(data)
		if data[0] == '{' && len(members) <= maxRecordMembers {
			return joinMembers(data, share(members, budget, offset))
		}
		return fitCollection(data, members, budget, offset)
	}
	return data
}

func fitString(data []byte, budget, offset int) []byte {
	var text string
	_ = json.Unmarshal(data, &text)
	text = text[len(firstChars(text, offset)):]
	total := utf8.RuneCountInString(text)
	fitted, _ := EncodeJSON(text)
	// Escapes make the JSON longer than the text, so it may take several tries.
	for keep := min(total, budget-omissionChars); utf8.RuneCount(fitted) > max(budget, omissionChars); keep = keep * 3 / 4 {
		keep = max(keep, 0)
		fitted, _ = EncodeJSON(fmt.Sprintf("%s…[%d more characters; raise max_chars]", firstChars(text, keep), total-keep))
	}
	return fitted
}

// share gives small members all they need, and splits the rest among the large ones.
func share(members []member, budget, offset int) []member {
	bySize := make([]*member, len(members))
	for i := range members {
		bySize[i] = &members[i]
	}
	slices.SortStableFunc(bySize, func(a, b *member) int { return len(a.value) - len(b.value) })
	for i, m := range bySize {
		skip := offset
		if m.value[0] == '"' {
			skip = 0
		}
		m.value = fitJSON(m.value, budget/(len(bySize)-i)-len(m.prefix)-2, skip)
		budget -= m.size()
	}
	return members
}

func fitCollection(data []byte, members []member, budget, offset int) []byte {
	var kept []member
	room := budget - omissionChars
	if data[0] == '{' && string(members[0].prefix)+string(members[0].value) == untrustedMember {
		kept, members, room = members[:1:1], members[1:], room-len(untrustedMember)
	}
	next := min(offset, len(members))
	for first := next; next < len(members); next++ {
		m := members[next]
		// One huge item must not crowd out the rest, nor stop the paging.
		if m.size() > room && (next == first || m.size() > budget/2) && (room > 4*omissionChars || next == first) {
			m.value = fitJSON(m.value, room/min(len(members)-next, 2)-len(m.prefix), 0)
		}
		if room -= m.size(); room < 0 && next > first {
			break
		}
		kept = append(kept, m)
	}
	fitted := joinMembers(data, kept)
	if next == len(members) {
		return fitted
	}
	omission := fmt.Sprintf(`"omitted":%d,"hint":"pass offset=%d or a larger max_chars"`, len(members)-next, next)
	if data[0] == '[' {
		omission = "{" + omission + "}"
	}
	return prepend(fitted, omission)
}
