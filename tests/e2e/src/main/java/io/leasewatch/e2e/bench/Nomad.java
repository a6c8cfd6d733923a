package io.leasewatch.e2e.bench;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.Tools;
import io.leasewatch.sandbox.process.Http;
import io.leasewatch.sandbox.process.Launch;
import io.leasewatch.sandbox.process.Ports;
import io.leasewatch.sandbox.vault.Vault;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** One real Nomad agent on loopback, whose tasks get their Vault tokens by workload identity. */
final class Nomad {
    private static final int NOBODY = 65534;

    /** The denied fingerprints would probe cloud metadata addresses, and the other drivers and Consul local sockets. */
    private static final String CONFIG = """
            data_dir = "%1$s/data"
            bind_addr = "127.0.0.1"
            disable_update_check = true
            ports {
              http = %2$d
              rpc  = %3$d
              serf = %4$d
            }
            advertise {
              http = "127.0.0.1"
              rpc  = "127.0.0.1"
              serf = "127.0.0.1"
            }
            server {
              enabled = true
              bootstrap_expect = 1
            }
            client {
              enabled = true
              servers = ["127.0.0.1:%3$d"]
              network_interface = "lo"
              cpu_total_compute = 2000
              options = {
                "fingerprint.denylist" = "env_aws,env_gce,env_azure,env_digitalocean,consul"
                "driver.allowlist"     = "raw_exec"
              }
            }
            plugin "raw_exec" {
              config { enabled = true }
            }
            consul {
              address = "127.0.0.1:%5$d"
              auto_advertise = false
              server_auto_join = false
              client_auto_join = false
            }
            vault {
              enabled = true
              address = "%6$s"
              default_identity {
                aud = ["vault.io"]
                ttl = "1h"
              }
            }
            """;

    private final HttpClient client = Http.client().build();
    private final Path home;
    private final String address;

    Nomad(Sandbox sandbox) {
        home = sandbox.processes().directory("nomad");
        int port = Ports.free();
        address = "http://127.0.0.1:" + port;
        Vault vault = sandbox.vault();
        Path config = Directories.write(
                home.resolve("agent.hcl"),
                CONFIG.formatted(home, port, Ports.free(), Ports.free(), Ports.free(), vault.address()));
        Launch launch = sandbox.processes()
                .launch(
                        "nomad",
                        List.of(Tools.forBenchmarks().program("nomad").toString(), "agent", "-config=" + config))
                .env("HOME", home.toString())
                .env("TMPDIR", home.toString())
                .in(home);
        if (Tools.isRoot()) { // As root it would manage the machine's cgroups and mounts.
            giveToNobody(home);
            launch.asUser(NOBODY);
        }
        launch.start()
                .awaitReady(() -> Ports.isOpen(port)
                        && call("GET", "/v1/nodes", "").contains("\"ready\"")
                        && call("GET", "/.well-known/jwks.json", "").contains("\"kid\""));
        vault.write("sys/auth/jwt-nomad", Json.object("type", "jwt"));
        vault.write(
                "auth/jwt-nomad/config",
                Json.object(
                        "jwks_url",
                        address + "/.well-known/jwks.json",
                        "jwt_supported_algs",
                        "RS256,EdDSA",
                        "default_role",
                        "nomad"));
        vault.write(
                "auth/jwt-nomad/role/nomad",
                Json.object(
                        "role_type",
                        "jwt",
                        "bound_audiences",
                        "vault.io",
                        "user_claim",
                        "nomad_job_id",
                        "token_policies",
                        vault.auth().appPolicy(),
                        "token_period",
                        "30m",
                        "token_type",
                        "service"));
    }

    /** Runs a job whose tasks have the template as their environment. Each start leaves a file named for its {@code PW}. */
    void run(String job, int count, String template, String changeMode) {
        JsonNode task = Json.object(
                "Name", "app",
                "Driver", "raw_exec",
                "Vault", Json.object(),
                "Templates",
                        List.of(Json.object(
                                "EmbeddedTmpl",
                                template,
                                "DestPath",
                                "secrets/app.env",
                                "Envvars",
                                true,
                                "ChangeMode",
                                changeMode)),
                "Config",
                        Json.object(
                                "command",
                                "/bin/sh",
                                "args",
                                List.of("-c", "touch " + home + "/started-$NOMAD_JOB_NAME-$PW; exec sleep 1800")),
                "Resources", Json.object("CPU", 10, "MemoryMB", 32));
        String reply = call(
                "POST",
                "/v1/jobs",
                Json.object(
                                "Job",
                                Json.object(
                                        "ID",
                                        job,
                                        "TaskGroups",
                                        List.of(Json.object("Name", "group", "Count", count, "Tasks", List.of(task)))))
                        .toString());
        if (!reply.contains("EvalID")) {
            throw new IllegalStateException("Nomad refused the job " + job + ": " + reply);
        }
    }

    /** The rendered file of each running task of a job. */
    List<Path> files(String job) {
        return Json.parse(call("GET", "/v1/job/" + job + "/allocations", ""))
                .valueStream()
                .filter(allocation -> allocation.path("ClientStatus").asText().equals("running"))
                .map(allocation ->
                        home.resolve("data/alloc/" + allocation.path("ID").asText() + "/app/secrets/app.env"))
                .toList();
    }

    /** The file that a process of the job makes when it starts with this value. */
    Path startMark(String job, String value) {
        return home.resolve("started-" + job + "-" + value);
    }

    private String call(String method, String path, String body) {
        return Http.send(client, method, address + path, Map.of(), body).body();
    }

    private static void giveToNobody(Path directory) {
        try {
            Files.setAttribute(directory, "unix:uid", NOBODY);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
