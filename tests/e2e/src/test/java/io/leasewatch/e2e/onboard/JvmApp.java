package io.leasewatch.e2e.onboard;

import java.nio.file.Files;
import java.nio.file.Path;

/** An app that knows nothing of Vault: it shows the test the login that it was given, and stays up. */
public final class JvmApp {
    private JvmApp() {}

    public static void main(String[] arguments) throws Exception {
        Files.writeString(Path.of("/tmp/login"), System.getenv("DB_USER") + "\n" + System.getenv("DB_PASSWORD"));
        System.out.println("up");
        Thread.currentThread().join();
    }
}
