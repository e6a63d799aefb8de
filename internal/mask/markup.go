package mask

import "strings"

func isNameByte(c byte) bool { return c > ' ' && !isOneOf(c, "=<>/\"'\\") }

// findInTags finds secrets in HTML and XML.
func (s *scan) findInTags() {
	for i := s.next(0, "<"); i < len(s.text); i = s.next(i, "<") {
		if i++; isLetter(s.at(i)) {
			i = s.readTag(i)
		}
	}
}

// readTag handles the tag whose name starts at i, and returns where it ends.
func (s *scan) readTag(i int) int {
	nameEnd := s.skip(i, isNameByte)
	tag := strings.ToLower(s.text[i:nameEnd])
	isField := tag == "input" || tag == "meta" || tag == "textarea"
	var value span
	var field kind
	isControl := false
	for i = nameEnd; ; {
		name, content, next := s.readAttribute(i)
		if i = next; name == "" {
			break
		}
		text := s.text[content.start:content.end]
		switch name = strings.ToLower(name); name {
		case "value", "content":
			value = content
		case "type":
			isControl = controlTypes[strings.ToLower(text)]
			fallthrough
		case "name", "id", "autocomplete", "property", "http-equiv":
			if isField {
				field = max(field, classify(text))
			}
		case "accesskey": // a keyboard shortcut
		default:
			s.hideValue(classify(name), content.start, content.end)
		}
	}
	if !isControl {
		s.hideValue(field, value.start, value.end)
	}
	if !isField {
		field = classify(tag)
	}
	if field >= doubtful && s.at(i) == '>' {
		end := s.next(i, "<")
		closing := s.text[end:min(len(s.text), end+2+len(tag))]
		if strings.EqualFold(closing, "</"+tag) && strings.TrimSpace(s.text[i+1:end]) != "" {
			s.hideValue(field, i+1, end)
		}
	}
	return i
}

// controlTypes are the inputs whose value is a label or a choice.
var controlTypes = wordSet(`submit button reset checkbox radio image`)

// readAttribute returns an empty name at the end of the tag.
func (s *scan) readAttribute(i int) (name string, value span, next int) {
	start := s.skip(i, isSpace)
	end := s.skip(start, isNameByte)
	equals := s.skip(end, isSpace)
	if name = s.text[start:end]; name == "" || s.at(equals) != '=' {
		return name, span{}, end
	}
	start = s.skip(equals+1, isSpace)
	if isQuote(s.at(start)) {
		end = s.next(start+1, s.text[start:start+1])
		return name, span{start: start + 1, end: end}, min(end+1, len(s.text))
	}
	end = s.skip(start, func(c byte) bool { return isNameByte(c) || c == '/' || c == '=' })
	return name, span{start: start, end: end}, end
}
