package jobs

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"payrecon/exporters"
	"payrecon/fixtures/simulator"
	"payrecon/jobs/internal/job"
	"payrecon/jobs/internal/publish"
	"payrecon/recon"
	"payrecon/sql/ops"
	"payrecon/sql/store"
)

// listen takes pushes, with no consumer behind it.
func (b *bench) listen() simulator.PushTarget {
	handler, _ := b.Ingest().ReceivePushes()
	server := httptest.NewServer(handler)
	b.t.Cleanup(server.Close)
	return simulator.PushTarget{URL: server.URL + "/ees", Size: 2}
}

func (b *bench) deliveries() int { return len(must(b.Store.WaitingDeliveries(b.t.Context()))) }

func TestAPushIsAcknowledgedDuringAnImportAndAppliedOnce(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.receive(5)
	long := must(b.Store.BeginImport(t.Context(), store.Source{Kind: store.EventsFile}, noon))
	equal(t, "acknowledged", must(b.sim.Push(t.Context(), b.listen())), 5)
	equal(t, "waiting", b.deliveries(), 3)

	var consumers sync.WaitGroup
	counts := []ops.Counts{{}, {}, {}}
	for _, own := range counts {
		consumers.Go(func() { equal(t, "error", b.Ingest().ApplyDeliveries(t.Context(), own), nil) })
	}
	b.awaitALockWaiter()
	long.Close()
	consumers.Wait()
	equal(t, "applied", counts[0]["deliveries"]+counts[1]["deliveries"]+counts[2]["deliveries"], 3)
	b.hasEveryEvent()
	equal(t, "new to a pull", b.attempt(job.Pull).Counts["events"], 0)
	b.hasEveryEvent()
}

func TestNoPullOrReportMissesAnAcknowledgedEvent(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.EES.URL = ""
	target, day := b.listen(), recon.Range{From: tuesday, To: tuesday}
	push := func() {
		b.receive(1)
		must(b.sim.Push(t.Context(), target))
	}
	push()
	b.run(job.Pull)
	b.hasEveryEvent()
	push()
	equal(t, "items of the stage", must(b.Run(t.Context(), RunRequest{Stages: []job.Stage{job.Report}, Days: day})).Report.Summary.Items, 2)
	push()
	equal(t, "items of the command", must(b.Publish().Report(t.Context(), publish.Request{Days: day, Format: exporters.JSON, To: publish.Destination{Out: io.Discard}})).Summary.Items, 3)
}

func TestAnUnreadablePushIsAcknowledgedKeptAndReported(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	target := b.listen()
	for _, body := range []string{"<EESEventInfoArray><EESEventInfo>\x00", ""} {
		request := must(http.NewRequestWithContext(t.Context(), http.MethodPost, target.URL, strings.NewReader(body)))
		request.SetBasicAuth(b.EES.Username, b.EES.Password)
		// Each test server that closes also closes the connections of the default transport.
		reply, err := new(http.Transport).RoundTrip(request)
		check(t, err)
		check(t, reply.Body.Close())
		equal(t, "status", reply.StatusCode, http.StatusOK)
	}
	mentions(t, b.night(tuesday+1).Report.Inputs.Problems, "could not be read", "it holds no XML")
	equal(t, "waiting", b.deliveries(), 0)
	var kept strings.Builder
	check(t, b.Store.CopyBatch(t.Context(), &kept, must(b.Store.UnreadableBatches(t.Context()))[0].Batch))
	equal(t, "kept", kept.String(), "<EESEventInfoArray><EESEventInfo>\x00")
}

func TestAWrongPasswordOrAnOutageGetsNoAcknowledgement(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.receive(1)
	target := b.listen()
	wrong := target
	wrong.Password = "wrong"
	acknowledged, _ := b.sim.Push(t.Context(), wrong)
	equal(t, "acknowledged and stored", acknowledged+b.deliveries(), 0)

	check(t, b.DB.Close())
	acknowledged, err := b.sim.Push(t.Context(), target)
	equal(t, "acknowledged", acknowledged, 0)
	mentions(t, err, "500")
}
