// Command client diagnoses the broken shop as an agent would: over MCP, through the real server.
//
//	go run ./examples/client bin/mcp-server-webdriver examples/shop
package main

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: client SERVER FOLDER")
	}
	if err := diagnose(context.Background(), os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func diagnose(ctx context.Context, server, folder string) error {
	site := httptest.NewServer(http.FileServer(http.Dir(folder)))
	defer site.Close()

	client := mcp.NewClient(&mcp.Implementation{Name: "example"}, nil)
	session, err := client.Connect(ctx, &mcp.CommandTransport{Command: exec.Command(server)}, nil)
	if err != nil {
		return err
	}
	defer session.Close()

	for _, call := range []*mcp.CallToolParams{
		{Name: "browser_open", Arguments: map[string]any{"url": site.URL}}, // its reply already has the findings
		{Name: "browser_snapshot"},
	} {
		result, err := session.CallTool(ctx, call)
		if err != nil {
			return err
		}
		text := result.Content[0].(*mcp.TextContent).Text
		if result.IsError {
			return fmt.Errorf("%s: %s", call.Name, text)
		}
		fmt.Printf("> %s\n%s\n\n", call.Name, text)
	}
	return nil
}
