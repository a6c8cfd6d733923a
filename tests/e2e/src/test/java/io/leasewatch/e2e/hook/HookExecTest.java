package io.leasewatch.e2e.hook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import org.junit.jupiter.api.Test;

class HookExecTest extends InATask {
    @Test
    void becomesTheAppWithItsArgumentsInputAndStatus() throws Exception {
        var app = start(script(
                HOOK, "exec", "--", "sh", "-c", "echo $$; printf '[%s]' \"$@\"; cat; exit 7", "app", "a b", "", "*"));
        app.getOutputStream().write("input".getBytes(UTF_8));

        assertThat(finish(app)).isEqualTo(new Result(7, app.pid() + "\n[a b][][*]input", ""));
    }

    @Test
    void notesWhatTheAppStartedWithAndUsesNoNetwork() throws Exception {
        render("db", "old", "lease database/creds/app/1 accessor");
        hook("exec", "--", "true");
        assertThat(aws.attempts).hasValue(0);
        render("db", "new", "lease database/creds/app/2 accessor");
        startReporter();

        var file = reported("db");

        assertThat(holdsTheRender(file)).isFalse();
        assertThat(file.at("/loads/0/by").asText()).isEqualTo("app");
        assertThat(sources(file.at("/loads/0"))).containsExactly("lease database/creds/app/1 accessor");
        assertThat(sources(file.at("/rendered"))).containsExactly("lease database/creds/app/2 accessor");
    }

    @Test
    void treatsEnvFileValuesAsData() throws Exception {
        var file = render("app.env", """
                \uFEFFA=$(touch ran) `touch ran`; $HOME \\n *
                # a comment

                  export B="two words"\r
                C='it's'
                D=a=b"
                E=
                F= pässword\s
                H="s3cret word"\t\s
                I="open\s
                G=last""");

        var result = hook("exec", "--env-file", file.toString(), "--", "env");

        assertThat(result.out().lines())
                .contains("A=$(touch ran) `touch ran`; $HOME \\n *", "B=two words", "C=it's", "D=a=b\"")
                .contains("E=", "F= pässword ", "G=last", "H=s3cret word", "I=\"open ");
        assertThat(result.err()).isEmpty();
        assertThat(root.resolve("ran")).doesNotExist();
    }

    @Test
    void skipsABadLineWithoutPrintingIt() throws Exception {
        var file = render("app.env", "hunter2\nbad-name=hunter2\nOPTIND=hunter2\nlw_variables=hunter2\nIFS=A\nA=1\n");

        var result = hook("exec", "--env-file", file.toString(), "--", "env");

        assertThat(result.out().lines()).contains("A=1");
        assertThat(result.err()).contains("line 1 of", "line 4 of").doesNotContain("hunter2");
    }

    @Test
    void letsALaterEnvFileWinAndLeavesTheRestOfTheEnvironmentAlone() throws Exception {
        render("one", "A=1\nB=1\n");
        render("two", "B=2\n");
        for (var name : "path key salt run line name value id sources container now LC_ALL".split(" ", -1)) {
            environment.put(name, "POSIX");
        }
        var plain = finish(start(script(Files.writeString(root.resolve("plain"), "exec env"))));

        var wrapped = hook("exec", "--env-file", "secrets/one", "--env-file", "secrets/two", "--", "env");

        assertThat(wrapped.out().lines().filter(line -> plain.out().lines().noneMatch(line::equals)))
                .containsExactlyInAnyOrder("A=1", "B=2");
    }

    @Test
    void notesTheEnvFileThatItExportedEvenIfItChangesMeanwhile() throws Exception {
        var file = render("app.env", "A=old\n");
        // A directory of many files is noted after the env file, which gives the new render time to land in between.
        for (int i = 0; i < 10; i++) {
            render("a" + i, "x");
        }
        var app = start(script(HOOK, "exec", "--env-file", file.toString(), "--", "sh", "-c", "echo $A"));
        await().ignoreExceptions().until(() -> state.resolve("loads").toFile().list().length > 0);
        render("app.env", "A=new\n");
        assertThat(finish(app).out()).isEqualTo("old\n");
        startReporter();

        assertThat(holdsTheRender(reported("app.env"))).isFalse();
    }

    @Test
    void agreesWithTheReporterOnAnEnvFileWithBinaryContentAndAnUntidyPath() throws Exception {
        replace("app.env", new byte[] {'A', '=', 0, -1, '\n', '\n'});
        hook("exec", "--env-file", "./secrets//app.env", "--", "true");
        startReporter();

        assertThat(holdsTheRender(reported("app.env"))).isTrue();
    }

    @Test
    void startsTheAppWithItsVariablesWhenTheStateCannotBeWritten() throws Exception {
        Files.writeString(state, "a file, where a volume should be");
        render("app.env", "A=1\n");

        var result = hook("exec", "--env-file", "secrets/app.env", "--", "sh", "-c", "echo $A");

        assertThat(result.status()).isZero();
        assertThat(result.out()).isEqualTo("1\n");
        assertThat(result.err()).contains("this start is not noted");
    }

    @Test
    void showsAnAppThatStartedBeforeItsEnvFileAsNotHoldingIt() throws Exception {
        assertThat(hook("exec", "--env-file", "secrets/app.env", "--", "echo", "up")
                        .out())
                .isEqualTo("up\n");
        render("app.env", "");
        startReporter();

        var file = reported("app.env");

        assertThat(file.path("loads")).hasSize(1);
        assertThat(holdsTheRender(file)).isFalse();
    }

    @Test
    void containersThatStartTogetherShareOneSalt() throws Exception {
        render("db", "one");
        environment.remove("LEASEWATCH_CONTAINER");
        var apps = new ArrayList<Process>();
        for (int i = 0; i < 8; i++) {
            environment.put("ECS_CONTAINER_METADATA_URI_V4", aws.url() + "/v4/" + i);
            apps.add(start(script(HOOK, "exec", "--", "true")));
        }
        for (var app : apps) {
            assertThat(finish(app).err()).isEmpty();
        }
        startReporter();

        var file = reported("db");

        assertThat(file.findValuesAsText("by"))
                .hasSize(8)
                .doesNotHaveDuplicates()
                .allMatch(by -> by.startsWith("-"));
        assertThat(file.findValuesAsText("digest"))
                .containsOnly(file.at("/rendered/digest").asText());
    }

    @Test
    void sharesItsNotesWithOtherUsersAndKeepsTheAppsUmask() throws Exception {
        render("db", "one");
        var strict = Files.writeString(root.resolve("strict"), "umask 077; hook=$1; shift; . \"$hook\"");

        var result = finish(start(script(strict, HOOK.toString(), "exec", "--", "sh", "-c", "umask")));

        assertThat(result.out()).isEqualTo("0077\n");
        try (var paths = Files.walk(state)) {
            for (var path : paths.toList()) {
                var expected = path.equals(state) ? "rwxr-xr-x" : Files.isDirectory(path) ? "rwxrwxrwx" : "rw-r--r--";
                assertThat(Files.getPosixFilePermissions(path)).isEqualTo(PosixFilePermissions.fromString(expected));
            }
        }
    }

    @Test
    void saysWhatIsMissingWhenGivenNoCommand() throws Exception {
        var result = hook("exec", "--");

        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).contains("needs the app's command");
    }
}
