package setup

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// interview asks for the clients, and for the scope and recipe unless flags
// gave them.
func (c *command) interview(ctx context.Context, known []client, stdin io.Reader, stdout io.Writer) error {
	lines := bufio.NewScanner(stdin)
	// ask repeats a question until accept takes the answer.
	ask := func(question string, accept func(answer string) error) error {
		for {
			fmt.Fprint(stdout, question)
			// A read cannot be interrupted, and Ctrl-C must still end the program.
			answered := make(chan bool, 1)
			go func() { answered <- lines.Scan() }()
			select {
			case <-ctx.Done():
				return context.Cause(ctx)
			case ok := <-answered:
				if !ok {
					return errors.New("input ended before an answer; name a client with --client to run without questions")
				}
			}
			err := accept(strings.TrimSpace(lines.Text()))
			if err == nil {
				return nil
			}
			fmt.Fprintln(stdout, err)
		}
	}

	for i, client := range known {
		fmt.Fprintf(stdout, "%3d  %-15s %s\n", i+1, client.id, client.name)
	}
	var chosen []client
	err := ask("Which clients? (numbers or names) ", func(answer string) (err error) {
		c.clients = strings.Fields(strings.ReplaceAll(answer, ",", " "))
		if len(c.clients) == 0 {
			return errors.New("choose at least one")
		}
		for i, word := range c.clients {
			if n, err := strconv.Atoi(word); err == nil && 1 <= n && n <= len(known) {
				c.clients[i] = known[n-1].id
			}
		}
		chosen, err = pickClients(known, c.clients)
		return err
	})
	if err != nil {
		return err
	}

	userOnly := slices.ContainsFunc(chosen, func(client client) bool { return client.project == nil })
	if !userOnly && !c.flags.Changed("scope") {
		err := ask("For all your projects (user) or this directory (project)? [user] ", func(answer string) (err error) {
			c.scope, err = pick("scope", cmp.Or(answer, userScope.String()), scopes)
			return err
		})
		if err != nil {
			return err
		}
	}

	if c.flags.Changed("recipe") {
		return nil
	}
	for _, r := range recipes {
		fmt.Fprintf(stdout, "     %-15s %s\n", r.id, r.summary)
	}
	return ask("Which recipe? [none: a new entry only reads, and reaches localhost] ", func(answer string) error {
		if answer == "" || strings.EqualFold(answer, "none") {
			return nil
		}
		r, err := pick("recipe", answer, recipes)
		c.recipe = r.id
		return err
	})
}
