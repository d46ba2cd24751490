package main

import (
	"cmp"
	"fmt"
	"net"
	"net/http"
	"os"
	"time"
)

// serveSite serves the built site to this machine only, on $PORT or 8000.
func serveSite() error {
	listener, err := net.Listen("tcp", "localhost:"+cmp.Or(os.Getenv("PORT"), "8000"))
	if err != nil {
		return fmt.Errorf("%w; choose another port with PORT", err)
	}
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	fmt.Printf("Unblend is at http://localhost:%s/\n", port)
	server := http.Server{Handler: http.FileServer(http.Dir(siteDir)), ReadHeaderTimeout: time.Minute}
	return server.Serve(listener)
}
