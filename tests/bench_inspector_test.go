//go:build integration

package tests

import (
	"math"
	"strconv"
	"testing"
)

// workloads gives each function's time in milliseconds. The Wasm module sums i*i in a loop.
const workloads = `<!doctype html><p>Work</p><script>
const wasm = WebAssembly.instantiate(Uint8Array.fromBase64("AGFzbQEAAAABBgFgAX8BfwMCAQAHBwEDcnVuAAAKHgEcAQF/A0AgASAAIABsaiEBIABBAWsiAA0ACyABCw=="));
const work = {
	compute() { let n = 0; for (let i = 0; i < 1e8; i++) n = (n * 31 + i) | 0; return n },
	objects() { for (let i = 0; i < 10; i++) JSON.parse(JSON.stringify(Array.from({length: 3e4}, (_, id) => ({id, name: "n" + id * 7919 % 3e4})))).sort((a, b) => a.name < b.name ? -1 : 1) },
	async promises() { const step = async n => n + 1; for (let n = 0; n < 2e5; ) n = await step(n) },
	dom() { for (let i = 0; i < 30; i++) { document.body.replaceChildren(...Array.from({length: 1000}, (_, n) => new Option(n))); document.body.offsetHeight } },
	throwing() { for (let i = 0; i < 1e5; i++) try { JSON.parse(i % 2 ? "{" : "{}") } catch {} },
	async wasm() { (await wasm).instance.exports.run(3e8) },
};
async function timed(name) { const start = performance.now(); await work[name](); return performance.now() - start }
</script>`

// BenchmarkInspector runs the same work with the inspector and without, in turn, and compares the best times.
func BenchmarkInspector(b *testing.B) {
	const rounds = 5
	site := serve(b, pages{"/": workloads})
	servers := []*server{start(b, writable), start(b, writable, "--no-inspector")}
	for _, name := range []string{"compute", "objects", "promises", "dom", "throwing", "wasm"} {
		b.Run(name, func(b *testing.B) {
			best := []float64{math.Inf(1), math.Inf(1)}
			for b.Loop() {
				for i := range rounds * len(servers) {
					s := servers[i%2].in(b)
					s.ok("browser_open", args{"url": site.URL})
					took, err := strconv.ParseFloat(s.script("return timed('"+name+"')").content(), 64)
					if err != nil {
						b.Fatal(err)
					}
					best[i%2] = min(best[i%2], took)
				}
			}
			b.ReportMetric(best[0]*1e6, "ns/op")
			b.ReportMetric(100*(best[0]/best[1]-1), "%-cost")
		})
	}
}
