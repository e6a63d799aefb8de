fetch(String(new URLSearchParams(location.search).get("target")), { mode: "no-cors" });
