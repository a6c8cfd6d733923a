package io.leasewatch.sandbox.postgres;

import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.Tools;
import io.leasewatch.sandbox.process.Child;
import io.leasewatch.sandbox.process.Finished;
import io.leasewatch.sandbox.process.Launch;
import io.leasewatch.sandbox.process.Ports;
import io.leasewatch.sandbox.process.Processes;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/** PostgreSQL on loopback. Every user logs in to the database {@code postgres} with a password. */
public final class Postgres {
    /** The superuser. */
    public static final String ADMIN = "postgres";

    private static final int NOBODY = 65534;

    private final Processes processes;
    private final int port = Ports.free();
    private final String password = UUID.randomUUID().toString();
    private final Path home;

    public Postgres(Processes processes) {
        this.processes = processes;
        home = processes.directory("postgres");
        Path passwordFile = Directories.write(home.resolve("password"), password);
        if (Tools.isRoot()) {
            processes
                    .launch("chown", List.of("chown", "-R", "" + NOBODY, home.toString()))
                    .run()
                    .orThrow();
        }
        // Logins are what the sandbox does most, so they are made cheap: a plain password, and a short hash.
        server(
                        "initdb",
                        "-D",
                        "data",
                        "-U",
                        ADMIN,
                        "--pwfile",
                        passwordFile.toString(),
                        "--auth",
                        "password",
                        "--no-sync",
                        "--no-locale",
                        "-E",
                        "UTF8",
                        "-c",
                        "scram_iterations=1")
                .run()
                .orThrow();
        Child server = server(
                        "postgres",
                        "-D",
                        "data",
                        "-h",
                        "127.0.0.1",
                        "-p",
                        "" + port,
                        "-k",
                        "",
                        "-F",
                        "-c",
                        "max_connections=300",
                        "-c",
                        "shared_buffers=16MB",
                        "-c",
                        "autovacuum=off",
                        "-c",
                        "dynamic_shared_memory_type=mmap")
                .stopWith("QUIT")
                .start();
        server.awaitReady(() -> server.output().contains("ready to accept connections"));
    }

    public int port() {
        return port;
    }

    /** The superuser's password. */
    public String adminPassword() {
        return password;
    }

    /** Runs SQL as the superuser, and gives the rows with no heading. */
    public String sql(String statement) {
        return psql(ADMIN, password, statement).orThrow().strip();
    }

    /** Whether a login works now. */
    public boolean accepts(String user, String userPassword) {
        return psql(user, userPassword, "select 1").exitCode() == 0;
    }

    private Finished psql(String user, String userPassword, String statement) {
        return processes
                .tool(
                        "psql",
                        "-XAtw",
                        "-h",
                        "127.0.0.1",
                        "-p",
                        "" + port,
                        "-U",
                        user,
                        "-d",
                        "postgres",
                        "-c",
                        statement)
                .env("PGPASSWORD", userPassword)
                .run();
    }

    private Launch server(String program, String... arguments) {
        Launch launch = processes.tool(program, arguments).in(home);
        return Tools.isRoot() ? launch.asUser(NOBODY) : launch;
    }
}
