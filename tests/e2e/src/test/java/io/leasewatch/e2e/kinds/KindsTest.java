package io.leasewatch.e2e.kinds;

import io.leasewatch.e2e.Watchdog;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.vault.AuditLog;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * Every kind of credential, from real Vault through the shipped templates, a real Agent and the hook to the audit.
 * The scenarios are nested in one class so that they share a stack, and all their waits overlap.
 */
@Execution(ExecutionMode.CONCURRENT)
class KindsTest {
    private static Watchdog watchdog;
    private static AuditLog device;

    @BeforeAll
    static void deploy() {
        watchdog = Watchdog.deploy(
                Sandbox.shared(), "kinds", Map.of("Mode", "enforce", "EnableKv1", "true", "EnableExec", "true"));
        device = Sandbox.shared().vault().countRequests();
    }

    @AfterAll
    static void close() {
        device.close();
        watchdog.close();
    }

    @Nested
    class Leases extends LeaseScenarios {
        Leases() {
            super(KindsTest.watchdog);
        }
    }

    @Nested
    class Certificates extends CertificateScenarios {
        Certificates() {
            super(KindsTest.watchdog);
        }
    }

    @Nested
    class StaticRoles extends StaticRoleScenarios {
        StaticRoles() {
            super(KindsTest.watchdog);
        }
    }

    @Nested
    class Kv2 extends Kv2Scenarios {
        Kv2() {
            super(KindsTest.watchdog);
        }
    }

    @Nested
    class Kv1 extends Kv1Scenarios {
        Kv1() {
            super(KindsTest.watchdog);
        }
    }

    @Nested
    class Injected extends InjectedScenarios {
        Injected() {
            super(KindsTest.watchdog);
        }
    }

    @Nested
    class Spring extends SpringScenarios {
        Spring() {
            super(KindsTest.watchdog);
        }
    }

    @Nested
    class Tokens extends TokenScenarios {
        Tokens() {
            super(KindsTest.watchdog);
        }
    }

    @Nested
    class TokenEnds extends TokenEndScenarios {
        TokenEnds() {
            super(KindsTest.watchdog, device.file());
        }
    }

    @Nested
    class KvWrites extends KvWriteScenarios {
        KvWrites() {
            super(KindsTest.watchdog, device.file());
        }
    }

    @Nested
    class HeldCertificates extends HeldCertificateScenarios {
        HeldCertificates() {
            super(KindsTest.watchdog, device.file());
        }
    }

    @Nested
    class Obstacles extends ObstacleScenarios {
        Obstacles() {
            super(KindsTest.watchdog);
        }
    }
}
