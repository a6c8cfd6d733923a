package io.leasewatch.e2e.hook;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HookLoadedTest extends InATask {
    @BeforeEach
    void startWithAnOldCertificate() throws Exception {
        render("cert", "old", "kv1 kv/old");
        render("app.env", "A=old");
        hook("exec", "--env-file", "secrets/app.env", "--", "true");
        render("cert", "new", "kv1 kv/new");
        startReporter();
    }

    @Test
    void aReloadThatSucceedsHoldsTheRenderAndClearsTheLatch() throws Exception {
        reported("cert", file -> file.at("/loads/0/changed").asBoolean());

        assertThat(hook("loaded", "--", "echo", "done")).isEqualTo(new Result(0, "done\n", ""));

        var file = settled("cert");
        assertThat(holdsTheRender(file)).isTrue();
        assertThat(file.path("loads")).hasSize(1);
        assertThat(file.at("/loads/0/changed").asBoolean(true)).isFalse();
    }

    @Test
    void aReloadThatFailsKeepsTheOldLoadAndItsStatus() throws Exception {
        assertThat(hook("loaded", "--", "sh", "-c", "exit 9").status()).isEqualTo(9);

        assertThat(sources(settled("cert").at("/loads/0"))).containsExactly("kv1 kv/old");
    }

    @Test
    void aRenderDuringTheReloadIsNotCountedAsLoaded() throws Exception {
        hook("loaded", "--", "sh", "-c", "echo newer >secrets/cert");

        var file = settled("cert");
        assertThat(sources(file.at("/loads/0"))).containsExactly("kv1 kv/new");
        assertThat(holdsTheRender(file)).isFalse();
    }

    @Test
    void aReloadNeverCountsForAnEnvFile() throws Exception {
        render("app.env", "A=new");

        hook("loaded", "--", "true");

        assertThat(holdsTheRender(settled("app.env"))).isFalse();
    }

    @Test
    void aReloadOfOneFileLeavesTheOthers() throws Exception {
        render("other", "one");

        hook("loaded", "--file", "secrets/other", "--", "true");

        assertThat(holdsTheRender(settled("other"))).isTrue();
        assertThat(holdsTheRender(reported("cert"))).isFalse();
    }

    @Test
    void aTicketCountsOnlyOnceCommittedAndOnlyOnce() throws Exception {
        var ticket = hook("loaded", "--begin").out().strip();
        assertThat(holdsTheRender(settled("cert"))).isFalse();

        assertThat(hook("loaded", "--commit", ticket).status()).isZero();

        reported("cert", InATask::holdsTheRender);
        assertThat(hook("loaded", "--commit", ticket).err()).contains("nothing to commit");
    }

    @Test
    void aChangeThatCameAndWentBeforeTheCommitIsLatched() throws Exception {
        var ticket = hook("loaded", "--begin").out().strip();
        settled("cert");
        render("cert", "brief", "kv1 kv/brief");
        reported("cert", file -> sources(file.at("/rendered")).contains("kv1 kv/brief"));
        render("cert", "new", "kv1 kv/new");

        hook("loaded", "--commit", ticket);

        assertThat(reported("cert", InATask::holdsTheRender)
                        .at("/loads/0/changed")
                        .asBoolean())
                .isTrue();
    }

    @Test
    void aLoadRightAfterARenderIsNeverLatched() throws Exception {
        for (int i = 0; i < 12; i++) {
            var source = "kv1 kv/" + i;
            render("cert", "value " + i, source);
            hook("loaded", "--file", "secrets/cert", "--", "true");

            var file = reported("cert", entry -> sources(entry.at("/loads/0")).contains(source));

            assertThat(file.at("/loads/0/changed").asBoolean(true)).as(source).isFalse();
        }
    }

    @Test
    void reloadsEvenWhenItCannotNote() throws Exception {
        environment.put(
                "LEASEWATCH_STATE", Files.writeString(root.resolve("file"), "").toString());

        var result = hook("loaded", "--", "echo", "done");

        assertThat(result.status()).isZero();
        assertThat(result.out()).isEqualTo("done\n");
        assertThat(result.err()).contains("this reload is not noted");
    }

    @Test
    void refusesToNoteAfterTheFact() throws Exception {
        assertThat(hook("loaded").status()).isEqualTo(2);
    }
}
