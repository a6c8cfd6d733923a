package io.leasewatch.e2e.hook;

import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.sandbox.Inotifywait;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.Tools;
import io.leasewatch.sandbox.process.Ports;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What the reporter can prove of a reload. {@code openssl s_server} stands for an app that serves a certificate. */
class HookProofTest extends TakingOrders {
    private final int port = Ports.free();

    @Test
    void tellsAFileThatTheAppOpenedAfterASignalFromOneThatNobodyDid() throws Exception {
        environment.merge("PATH", ":" + Inotifywait.folder(Sandbox.shared().processes()), String::concat);
        for (var name : List.of("read", "ignored", "unchanged")) {
            render(name, name);
        }
        startApp("cat secrets/read");
        startReporter();
        renderAgain("read", "read anew");
        String ignored = renderAgain("ignored", "ignored anew");

        var done = order(HUP);

        assertThat(done.outcome()).isEqualTo("delivered");
        assertThat(done.unopened()).containsExactly(ignored);
        assertThat(holdsTheRender(reported("read")))
                .as("an open proves nothing")
                .isFalse();
    }

    @Test
    void confirmsACertificateAndItsKeyOnceTheAppServesItWithNoOrder() throws Exception {
        environment.remove("LEASEWATCH_ORDERS_TABLE");
        issue(1);
        issue(2);
        renderPair(1);
        render("with-a-password", pem("1.crt") + "password=old");
        hook("exec", "--", "true");
        var server = serve(1);
        startReporter();
        renderAgain("with-a-password", pem("2.crt") + "password=new");
        renderPair(2);
        await().until(() -> Files.exists(state.resolve("reporter/tls." + port)));
        assertThat(holdsTheRender(settled("tls.crt"))).isFalse();

        stop(server);
        serve(2);

        reported("tls.crt", InATask::holdsTheRender);
        reported("tls.key", InATask::holdsTheRender);
        assertThat(holdsTheRender(settled("with-a-password"))).isFalse();
    }

    @Test
    void namesTheCertificateThatTheAppStillDoesNotServeAfterASignal() throws Exception {
        issue(1);
        issue(2);
        renderPair(1);
        startApp("cat secrets/* >/dev/null");
        serve(1);
        startReporter();
        String digest = renderAgain("tls.crt", pem("2.crt"));

        assertThat(order(HUP).outdated()).containsExactly(digest);
    }

    @Test
    void takesTheExpiryOfAnEncryptedStoreFromTheWire() throws Exception {
        issue(7);
        openssl("pkcs12 -export -in 7.crt -inkey 7.key -passout pass:changeit -out secrets/store.p12");
        startReporter();
        assertThat(reported("store.p12").at("/rendered/store").asText()).isEqualTo("pkcs12");

        serve(7);

        var render = reported("store.p12", file -> !file.get("rendered").has("store"))
                .get("rendered");
        assertThat(render.at("/certificates/0/serial").asText()).isEqualTo("07");
    }

    private void issue(int serial) throws Exception {
        label(Map.of("leasewatch.tls-port", "" + port));
        openssl(("req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=a -set_serial %d"
                        + " -addext basicConstraints=CA:FALSE -config /dev/null -keyout %1$d.key -out %1$d.crt")
                .formatted(serial));
    }

    private void renderPair(int serial) throws IOException {
        for (var part : List.of("crt", "key")) {
            render("tls." + part, pem(serial + "." + part), "cert pki/issue/a 0" + serial + " 4102444800");
        }
    }

    private String pem(String name) throws IOException {
        return Files.readString(root.resolve(name));
    }

    private Process serve(int serial) throws IOException {
        var server =
                start(command("s_server -www -accept 127.0.0.1:%d -cert %d.crt -key %2$d.key".formatted(port, serial)));
        await().ignoreExceptions().until(() -> {
            new Socket(InetAddress.getLoopbackAddress(), port).close();
            return true;
        });
        return server;
    }

    private void openssl(String arguments) throws Exception {
        var result = finish(start(command(arguments)));
        assertThat(result.status()).as(result.err()).isZero();
    }

    private ProcessBuilder command(String arguments) {
        var builder = new ProcessBuilder(Tools.get().program("openssl").toString()).directory(root.toFile());
        builder.command().addAll(List.of(arguments.split(" ", -1)));
        return builder;
    }
}
