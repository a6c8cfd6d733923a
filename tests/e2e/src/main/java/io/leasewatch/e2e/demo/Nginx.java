package io.leasewatch.e2e.demo;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.leasewatch.e2e.Watchdog;
import io.leasewatch.sandbox.Checkout;
import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.Tools;
import io.leasewatch.sandbox.app.AppTask;
import io.leasewatch.sandbox.ecs.Image;
import io.leasewatch.sandbox.ecs.Task;
import io.leasewatch.sandbox.process.Ports;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;

/** Real nginx on a loopback port of its own, with a certificate and a key that the shipped Agent templates render. */
public final class Nginx {
    /** Runs the shipped script that reloads, verifies and confirms. */
    public static final String RELOAD_SCRIPT =
            "[\"/usr/local/bin/reload-nginx.sh\", \"-e\", \"stderr\", \"-c\", \"/etc/nginx/nginx.conf\"]";

    private static final String CONFIG = """
            daemon off;
            pid /tmp/nginx.pid;
            error_log stderr;
            events {}
            http {
              access_log off;
              client_body_temp_path /tmp/body;
              proxy_temp_path /tmp/proxy;
              fastcgi_temp_path /tmp/fastcgi;
              uwsgi_temp_path /tmp/uwsgi;
              scgi_temp_path /tmp/scgi;
              server {
                # A replacement task shares this machine's loopback with the old one.
                listen 127.0.0.1:%d ssl reuseport;
                ssl_certificate /secrets/tls.crt;
                ssl_certificate_key /secrets/tls.key;
                # A resumed session would not show the certificate again.
                ssl_session_tickets off;
                return 200 "hello";
              }
            }
            """;

    private final Sandbox sandbox;
    private final int port = Ports.free();

    public Nginx(Sandbox sandbox) {
        this.sandbox = sandbox;
    }

    /** Its task, with both files watched. The Agent gets a new certificate when about a third of this life is over. */
    public AppTask task(Watchdog watchdog, String name, Duration life) {
        String family = watchdog.stack().name() + "-" + name;
        sandbox.ecs().images().register(family, image());
        return sandbox.appTask(family)
                .template("pki", "/secrets/tls.crt")
                .template("pki-key", "/secrets/tls.key")
                .env(AppTask.AGENT, "PKI_PATH", sandbox.vault().engines().pkiRole(family, life))
                .app(family + ":1.0.0", "nginx", "-e", "stderr", "-c", "/etc/nginx/nginx.conf")
                .env(AppTask.APP, "TLS_ADDRESS", "127.0.0.1:" + port)
                .reportsTo(watchdog.stack())
                .label("leasewatch.secret.certificate.file", "/secrets/tls.crt")
                .label("leasewatch.secret.key.file", "/secrets/tls.key")
                .label("leasewatch.settle", "1s")
                .edit(task -> {
                    renewEarly(container(task, AppTask.AGENT));
                    container(task, AppTask.APP)
                            .put("user", "101")
                            .set(
                                    "healthCheck",
                                    Json.object(
                                            "command",
                                            List.of("CMD", "test", "-e", "/tmp/nginx.pid"),
                                            "interval",
                                            300,
                                            "startPeriod",
                                            120));
                });
    }

    /** The same on a read-only root, reloaded by its own reporter. */
    AppTask orderedTask(Watchdog watchdog, String name, Duration life) {
        return task(watchdog, name, life)
                .takesOrders(watchdog.stack())
                .label("leasewatch.change-mode", "signal")
                .label("leasewatch.tls-port", Integer.toString(port))
                .edit(task -> container(task, AppTask.APP).put("readonlyRootFilesystem", true));
    }

    /** A client that trusts Vault's CA alone. */
    public TlsClient client() {
        return new TlsClient(
                port,
                TlsClient.parse(sandbox.vault()
                        .read("pki/cert/ca")
                        .at("/data/certificate")
                        .asText()));
    }

    /** The certificate that is in a task's file now. */
    public static X509Certificate rendered(Task task) {
        return TlsClient.parse(Directories.read(task.volume("secrets").resolve("tls.crt")));
    }

    private Image image() {
        Path config = sandbox.processes().directory("image").resolve("nginx.conf");
        return Image.plain()
                .withFile("/etc/nginx/nginx.conf", Directories.write(config, CONFIG.formatted(port)))
                // The one in bin/ is a wrapper, which looks for this beside its own link.
                .withFile("/usr/local/bin/nginx", Tools.get().bin().resolveSibling("sbin/nginx"))
                .withFile("/usr/local/bin/openssl", Tools.get().program("openssl"))
                .withFile("/usr/local/bin/reload-nginx.sh", Checkout.file("infra/examples/reload-nginx.sh"));
    }

    /** By default the Agent waits for 90% of a life, which leaves a very short certificate only seconds for a reload. */
    private static void renewEarly(ObjectNode agent) {
        ObjectNode variable = named(agent.path("environment"), "VAULT_LOCAL_CONFIG");
        ObjectNode config = (ObjectNode) Json.parse(variable.path("value").asText());
        config.withObjectProperty("template_config").put("lease_renewal_threshold", 0.33);
        variable.put("value", config.toString());
    }

    private static ObjectNode container(ObjectNode task, String name) {
        return named(task.path("containerDefinitions"), name);
    }

    private static ObjectNode named(JsonNode list, String name) {
        return (ObjectNode) list.valueStream()
                .filter(entry -> entry.path("name").asText().equals(name))
                .findFirst()
                .orElseThrow();
    }
}
