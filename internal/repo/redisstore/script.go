package redisstore

import (
	"context"
	"embed"
	"fmt"
	"regexp"

	"github.com/redis/go-redis/v9"
)

//go:embed lua
var luaFiles embed.FS

// includePattern matches a line such as "-- include: sale_state", which names a file in lua/lib.
var includePattern = regexp.MustCompile(`(?m)^-- include: (\w+)`)

// script is a file of lua/scripts, preceded by the libraries that it includes.
type script struct {
	name string
	lua  *redis.Script
}

// scriptCall holds the KEYS and ARGV of one run of a script.
type scriptCall struct {
	keys      []string
	arguments []any
}

// mustLoadScript loads lua/scripts/<name>.lua. It panics if that file or an included one is not embedded.
func mustLoadScript(name string) *script {
	source, err := appendLuaSource(nil, "lua/scripts/"+name+".lua", map[string]bool{})
	if err != nil {
		panic(fmt.Errorf("load script %s: %w", name, err))
	}
	return &script{name: name, lua: redis.NewScript(string(source))}
}

// appendLuaSource appends the includes of the file at path, recursively, and then the file. It skips loadedPaths.
func appendLuaSource(source []byte, path string, loadedPaths map[string]bool) ([]byte, error) {
	if loadedPaths[path] {
		return source, nil
	}
	loadedPaths[path] = true
	content, err := luaFiles.ReadFile(path)
	if err != nil {
		return nil, err
	}
	for _, match := range includePattern.FindAllSubmatch(content, -1) {
		source, err = appendLuaSource(source, "lua/lib/"+string(match[1])+".lua", loadedPaths)
		if err != nil {
			return nil, fmt.Errorf("resolve includes of %s: %w", path, err)
		}
	}
	return append(source, content...), nil
}

// scriptResult is the reply to a scriptCall, or its error.
type scriptResult struct {
	reply string
	err   error
}

// runScript runs one call and returns its reply.
func (c *Client) runScript(ctx context.Context, script *script, call scriptCall) (string, error) {
	result := script.readResult(script.lua.Run(ctx, c.redis, call.keys, call.arguments...))
	return result.reply, result.err
}

// runScriptPipeline runs calls in one round trip and returns the result of each.
func (c *Client) runScriptPipeline(ctx context.Context, script *script, calls []scriptCall) []scriptResult {
	pipeline := c.redis.Pipeline()
	commands := make([]*redis.Cmd, len(calls))
	for i, call := range calls {
		commands[i] = script.lua.EvalSha(ctx, pipeline, call.keys, call.arguments...)
	}
	_, pipelineErr := pipeline.Exec(ctx)
	results := make([]scriptResult, len(calls))
	for i, command := range commands {
		switch {
		case redis.HasErrorPrefix(command.Err(), "NOSCRIPT"):
			// go-redis does not load a missing script inside a pipeline.
			command = script.lua.Run(ctx, c.redis, calls[i].keys, calls[i].arguments...)
		case command.Err() == nil && command.Val() == nil:
			command.SetErr(fmt.Errorf("command not executed: %w", pipelineErr))
		}
		results[i] = script.readResult(command)
	}
	return results
}

func (s *script) readResult(command *redis.Cmd) scriptResult {
	reply, err := command.Text()
	if err != nil {
		return scriptResult{err: fmt.Errorf("run Redis script %s: %w", s.name, err)}
	}
	return scriptResult{reply: reply}
}
