// Copyright writes the licences of all that is in the binary, in Debian's
// machine-readable format. Run it at the top of the checkout, after npm ci.
package main

import (
	"cmp"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

const project = "mcp-server-webdriver"

const header = `Format: https://www.debian.org/doc/packaging-manuals/copyright-format/1.0/
Upstream-Name: ` + project + `
Comment: Written by "make copyright"; do not edit.
 vendor/ stands for the Go modules that are linked into the program, and
 node_modules/ for the npm packages that are embedded in it. The source of
 each is published under the name and version in its paragraph's comment.
`

// licences are recognised by their own words. Debian keeps the text of the
// common ones in one place, and wants packages to point there.
var licences = []struct {
	id     string
	text   *regexp.Regexp
	common bool
}{
	{"Apache-2.0", phrase(`Apache License Version 2\.0, January 2004.*?such warranty or additional liability\.( END OF TERMS AND CONDITIONS)?( APPENDIX.*?limitations under the License\.)?`), true},
	{"MPL-2.0", phrase(`Mozilla Public License,? version 2\.0.*defined by the Mozilla Public License, v\. 2\.0\.`), true},
	{"Expat", phrase(`Permission is hereby granted, free of charge.*The above copyright notice`), false},
	{"MIT-0", phrase(`MIT No Attribution`), false},
	{"ICU", phrase(`ICU License`), false},
	{"ISC", phrase(`Permission to use, copy, modify, and(/or)? distribute this software for any`), false},
	{"BSD-3-clause", phrase(`Redistributions in binary form.*endorse or promote`), false},
	{"BSD-2-clause", phrase(`provided with the distribution\. THIS SOFTWARE`), false},
	{"CC0-1.0", phrase(`CC0 1\.0 Universal.*use of the Work\.`), true},
}

var (
	licenceFile = regexp.MustCompile(`(?i)^(\w+-)?(licen[cs]e|copying|notice)([-.].*)?$`)
	holder      = regexp.MustCompile(`Copyright (?:(?:\([cC]\)|©) )?(\d{4}.*)`)
)

// phrase compiles a pattern whose spaces also match line breaks, in a quotation too.
func phrase(pattern string) *regexp.Regexp {
	return regexp.MustCompile(`(?is)` + strings.ReplaceAll(pattern, " ", `[\s>]+`))
}

func main() {
	log.SetFlags(0)
	debian := pflag.Bool("debian", false, "point to /usr/share/common-licenses where it has the text")
	output := pflag.StringP("output", "o", "COPYRIGHT", "write to `FILE`")
	pflag.Parse()

	others, err := components(".")
	if err != nil {
		log.Fatal(err)
	}
	text := header
	for _, c := range append([]component{{project, "*", []string{"."}}}, others...) {
		paragraph, err := c.paragraph(*debian)
		if err != nil {
			log.Fatalf("%s: %v", c.release, err)
		}
		text += "\n" + paragraph
	}
	if err := os.WriteFile(*output, []byte(text), 0o644); err != nil {
		log.Fatal(err)
	}
}

func (c component) paragraph(debian bool) (string, error) {
	text, err := c.licenceText()
	if err != nil {
		return "", err
	}
	var holders, ids []string
	for _, match := range holder.FindAllStringSubmatch(text, -1) {
		holders = append(holders, strings.TrimSpace(match[1]))
	}
	for _, licence := range licences {
		if !licence.text.MatchString(text) {
			continue
		}
		ids = append(ids, licence.id)
		if debian && licence.common {
			text = licence.text.ReplaceAllString(text, "On Debian systems, the text of the "+licence.id+
				" license is in\n/usr/share/common-licenses/"+licence.id+".")
		}
	}
	if ids == nil {
		return "", fmt.Errorf("no known licence in %s; read it, and add it to the table of licences", c.dirs[0])
	}

	var paragraph strings.Builder
	fmt.Fprintf(&paragraph, "Files: %s\nComment: %s\nCopyright: %s\nLicense: %s\n", c.files, c.release,
		cmp.Or(strings.Join(slices.Compact(holders), "\n "), "the authors of "+c.release), strings.Join(ids, " and "))
	for line := range strings.Lines(strings.TrimSpace(text)) {
		fmt.Fprintf(&paragraph, " %s\n", cmp.Or(strings.TrimRight(line, " \t\r\n"), "."))
	}
	return paragraph.String(), nil
}

// licenceText joins the component's licence files. A script's opening comment
// counts as one if it names a holder, as the MPL has it do.
func (c component) licenceText() (string, error) {
	var texts []string
	for _, dir := range c.dirs {
		files, err := os.ReadDir(dir)
		if err != nil {
			return "", err
		}
		for _, file := range files {
			isScript := strings.HasSuffix(file.Name(), ".min.js")
			if !isScript && !licenceFile.MatchString(file.Name()) {
				continue
			}
			content, err := os.ReadFile(filepath.Join(dir, file.Name()))
			if err != nil {
				return "", err
			}
			if !isScript {
				texts = append(texts, string(content))
			} else if banner, _, ok := strings.Cut(string(content), "*/"); ok && holder.MatchString(banner) {
				texts = slices.Insert(texts, 0, banner+"*/\n")
			}
		}
	}
	return strings.Join(texts, "\n"), nil
}
