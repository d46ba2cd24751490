// Command native does the benchmark's jobs with the Go package, by the protocol of ../client/jobs.ts.
package main

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"slices"
	"time"

	"unblend/algo/depend"
	"unblend/algo/samples"
	"unblend/algo/separate"
)

// A call is repeated until either limit is reached, as in main.py.
const (
	warmUpRuns, warmUpTime = 200, 700 * time.Millisecond
	timedRuns, timedTime   = 31, time.Second
)

// job is a Case of harness.py. With no Call, there is nothing to do yet.
type job struct {
	Stop, WithChannels bool
	Call, Type         string
	Options            json.RawMessage
	Channels           int
	Shape              []int
}

// call gives channels, and the rest of the result.
type call func() (samples.Matrix, any)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func decode[T any](text []byte) T {
	value := new(T)
	return *must(value, json.Unmarshal(text, value))
}

func body(response *http.Response, err error) []byte {
	defer must(response, err).Body.Close()
	return must(io.ReadAll(response.Body))
}

func get(path string) []byte { return body(http.Get(os.Args[1] + path)) }

func post(data []byte) { body(http.Post(os.Args[1], "", bytes.NewReader(data))) }

func widen[T uint8 | uint16 | int16 | int32 | float32 | float64](data []byte) []float64 {
	values := make([]T, len(data)/binary.Size(T(0)))
	must(binary.Decode(data, binary.LittleEndian, values))
	wide := make([]float64, len(values))
	for i, v := range values {
		wide[i] = float64(v)
	}
	return wide
}

var readers = map[string]func([]byte) []float64{
	"uint8": widen[uint8], "uint16": widen[uint16], "int16": widen[int16], "int32": widen[int32],
	"float32": widen[float32], "float64": widen[float64],
}

// prepare returns nil for a call that the Go package does not have.
func (j job) prepare() call {
	var x samples.Matrix
	for c := range j.Channels {
		x = append(x, readers[j.Type](get(fmt.Sprint("input/", c))))
	}
	data := separate.Data{Samples: x, Shape: j.Shape, Image: len(j.Shape) > 1}
	data.FullScale = map[string]float64{"uint8": 255, "uint16": 65535}[j.Type]
	switch j.Call {
	case "separate":
		return func() (samples.Matrix, any) {
			sources, fitted, err := separate.Separate(data, decode[separate.Options](j.Options))
			return sources, must(fitted, err)
		}
	case "apply":
		model := must(separate.Fit(data, decode[separate.Options](j.Options), nil)).Model
		return func() (samples.Matrix, any) {
			sources := samples.NewMatrix(len(model.Sources), len(x[0]))
			return must(sources, separate.Apply(model, data, sources, nil)), nil
		}
	case "copy":
		return func() (samples.Matrix, any) { return samples.ReadAll(x), nil }
	case "dependence":
		return func() (samples.Matrix, any) {
			return nil, must(depend.Measure(x, j.Shape, decode[depend.Options](j.Options)))
		}
	case "independenceTest":
		return func() (samples.Matrix, any) {
			return nil, must(depend.Test(x, j.Shape, decode[depend.TestOptions](j.Options)))
		}
	}
	return nil
}

// repeat returns the median time in milliseconds of up to most runs, and the last result.
func repeat(run call, most int, limit time.Duration) (median float64, channels samples.Matrix, result any) {
	var times []float64
	for begun := time.Now(); len(times) < most && time.Since(begun) < limit; {
		start := time.Now()
		channels, result = run()
		times = append(times, time.Since(start).Seconds()*1000)
	}
	slices.Sort(times)
	return times[len(times)/2], channels, result
}

func main() {
	first, _, _ := repeat(func() (samples.Matrix, any) {
		return nil, must(separate.Fit(separate.Data{Samples: samples.Matrix{{2, 1, 3}, {1, 2, 3}}}, separate.Options{Method: "pp"}, nil))
	}, 1, time.Second)
	post(must(json.Marshal(first)))
	for j := decode[job](get("job")); !j.Stop; j = decode[job](get("job")) {
		if run := j.prepare(); run != nil {
			repeat(run, warmUpRuns, warmUpTime)
			median, channels, result := repeat(run, timedRuns, timedTime)
			if !j.WithChannels {
				channels = nil
			}
			post(must(json.Marshal(map[string]any{"time": median, "channels": len(channels), "result": result})))
			for _, row := range channels {
				post(must(binary.Append(nil, binary.LittleEndian, row)))
			}
		} else if j.Call != "" {
			post([]byte("{}"))
		}
	}
}
