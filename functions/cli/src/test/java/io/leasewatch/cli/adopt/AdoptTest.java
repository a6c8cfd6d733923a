package io.leasewatch.cli.adopt;

import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.cli.Run;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdoptTest {
    private static final String TEMPLATE = "{{ with secret \"database/creds/app\" }}{{ .Data.password }}{{ end }}\n";
    private static final String STANZA = """
            template {
              source      = "/vault/config/templates/app.ctmpl"
              destination = "/secrets/app.conf"
            }
            """;

    private static final String AWS = "auto_auth { method \"aws\" { config = { role = \"shop\" } } }\n";

    @TempDir
    Path checkout;

    private Path config;
    private Path template;

    @BeforeEach
    void saveAConfigurationAndItsTemplate() throws IOException {
        config = Files.writeString(checkout.resolve("agent.hcl"), STANZA);
        template = Files.writeString(
                Files.createDirectory(checkout.resolve("templates")).resolve("app.ctmpl"), TEMPLATE);
    }

    @Test
    void showsTheDiffAndChangesNothingUnlessAsked() {
        Run run = adopt();

        assertThat(run.status()).isZero();
        assertThat(run.out()).contains("--- " + template, "\n-" + TEMPLATE + "+{{ define \"leasewatch.body\" }}");
        assertThat(run.err()).contains("/secrets/app.conf: needs adopting", "--write");
        assertThat(template).hasContent(TEMPLATE);
    }

    @Test
    void checkFailsUntilEverySecretIsAdopted() throws IOException {
        assertThat(adopt("--check").status()).isOne();
        adopt("--write");
        assertThat(adopt("--check").status()).isZero();

        Files.writeString(
                template, Files.readString(template).replace("{{ .Data.password }}", "{{ secret \"kv/b\" }}"));

        assertThat(adopt("--check").status()).isOne();
        adopt("--write");
        assertThat(template).content().contains("secret (executeTemplate \"leasewatch.path\" \"kv/b\")");
        assertThat(adopt("--check").status()).isZero();
    }

    @Test
    void aCheckoutWithOtherLineEndsStillCountsAsAdopted() throws IOException {
        adopt("--write");
        Files.writeString(
                template, Files.readString(template).replace("\n", "\r\n").strip());

        assertThat(adopt("--check").status()).isZero();
    }

    @Test
    void remembersWhatWasChosenForTheToken() throws IOException {
        Files.writeString(config, AWS + STANZA);

        adopt("--write", "--follow-token");
        adopt("--write");
        assertThat(template).content().contains("lookup-self").doesNotContain("sys/internal/ui/mounts");

        Files.writeString(config, STANZA);
        adopt("--write", "--no-follow-token");
        adopt("--write");
        assertThat(template).content().doesNotContain("lookup-self");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '\'', textBlock = """
            method "aws" { config = { type = "iam", role = "shop" } }            | auth/aws/role/shop
            method { type = "aws" mount_path = "auth/prod/" config = { role = "a" } } | auth/prod/role/a
            method "aws" { config = { type = "iam" } }                           | auth/aws/role/-
            method = { cert = { config = { name = "web" } } }                    | auth/cert/certs/web
            """)
    void takesTheTokensRoleFromTheConfigurationAndAsksVaultNothing(String method, String role) throws IOException {
        Files.writeString(config, "auto_auth { " + method + " }\n" + STANZA);

        assertThat(adopt("--write").err()).doesNotContain("warning");
        assertThat(template)
                .content()
                .contains("\"login " + role + "\"", "\"agent every 300\\n\"")
                .doesNotContain("lookup-self");
    }

    @Test
    void looksUpATokenWithNoNamedRoleUnlessThatWouldRenderAnotherFileAgain() throws IOException {
        Files.writeString(config, AWS.replace("shop", "${ROLE}") + STANZA);
        adopt("--write");
        assertThat(template).content().contains("lookup-self").doesNotContain("login auth");

        Files.writeString(config, STANZA + "template { contents = \"{{ timestamp }}\" destination = \"/b\" }");

        assertThat(adopt("--write").err()).contains("--follow-token").doesNotContain("cache");
        assertThat(template).content().doesNotContain("lookup-self");
    }

    @Test
    void saysOfATemplateThatTwoAgentsShareOnlyWhatHoldsForBoth() throws IOException {
        Files.writeString(config, AWS + STANZA);
        Path init = Files.writeString(checkout.resolve("init.hcl"), "exit_after_auth = true\n" + AWS + STANZA);

        adopt(init.toString(), "--write");

        assertThat(template).content().contains("login auth/aws/role/shop").doesNotContain("\"agent ");
        assertThat(Adoption.filesOf(List.of(config), new SourceMap()))
                .containsExactly(new RenderedFile("/secrets/app.conf", RenderedFile.Sources.OUTDATED));

        Files.writeString(init, AWS + STANZA.replace("app.conf", "other.conf"));
        assertThat(adopt(init.toString()).err()).contains("two Agents", "its own copy");
    }

    @Test
    void writesASourcesFileBesideEachDestinationOfOneTemplate() throws IOException {
        Files.writeString(config, STANZA + STANZA.replace("app.conf", "other.conf"));

        assertThat(adopt("--write").status()).isZero();
        assertThat(template).content().contains("/secrets/app.conf.sources", "/secrets/other.conf.sources");
        assertThat(adopt("--check").status()).isZero();

        Files.writeString(template, "{{ pkiCert \"pki/issue/a\" }}");
        assertThat(adopt("--write").err()).contains("another certificate", "its own copy");
    }

    @Test
    void saysThatAKeyAndACertificateFromTwoCallsOfPkiCertCannotMatch() throws IOException {
        String stanza =
                "template { destination = \"/s/%s\" contents = \"{{ with pkiCert `pki/issue/a` }}%s{{ end }}\" }\n";
        String certificate = stanza.formatted("site.crt", "{{ .Cert }}");

        Files.writeString(config, certificate + stanza.formatted("site.key", "{{ .Key }}"));
        assertThat(adopt().err()).contains("warning: /s/site.key and /s/site.crt come from two pkiCert calls");

        Files.writeString(config, certificate + stanza.formatted("both.pem", "{{ .Cert }}{{ .Key }}"));
        assertThat(adopt().err()).doesNotContain("warning");
    }

    @Test
    void showsThousandsOfChangedLinesAsOneReplacement() throws IOException {
        String lines = IntStream.range(0, 3000).mapToObj(i -> "k" + i + "\\n").collect(Collectors.joining());
        Files.writeString(
                config, "template {\ndestination = \"/a\"\ncontents = \"{{ secret `a/b` }}" + lines + "\"\n}\n");

        assertThat(adopt().out()).contains("\n-template {\n", "\n+k2999\n");
    }

    @Test
    void undoGivesBackTheBytesTheModeAndTheLink() throws IOException {
        byte[] latin = ("caf\u00e9=" + TEMPLATE).getBytes(StandardCharsets.ISO_8859_1);
        Path real = Files.write(checkout.resolve("real.ctmpl"), latin);
        Files.setPosixFilePermissions(real, PosixFilePermissions.fromString("r--r-----"));
        Files.delete(template);
        Files.createSymbolicLink(template, real);

        adopt("--write");
        assertThat(real).content(StandardCharsets.ISO_8859_1).contains("caf\u00e9=", "writeToFile");
        adopt("--undo", "--write");

        assertThat(real).hasBinaryContent(latin);
        assertThat(template).isSymbolicLink();
        assertThat(Files.getPosixFilePermissions(real)).isEqualTo(PosixFilePermissions.fromString("r--r-----"));
    }

    @Test
    void findsTemplatesElsewhereByAMapAndTakesAFolder() throws IOException {
        Path moved = Files.move(template.getParent(), checkout.resolve("other"));

        assertThat(adopt().err()).contains("--map /vault/config/templates=DIR");
        Run.of(new AdoptCommand(), checkout.toString(), "--write", "--map", "/vault/config/templates/=" + moved);

        assertThat(moved.resolve("app.ctmpl")).content().contains("\"/secrets/app.conf.sources\"");
    }

    @Test
    void takesOneTemplateWithWhatItsStanzaWouldSay() throws IOException {
        Files.writeString(template, "[[ secret \"kv/a\" ]]");

        Run.of(
                new AdoptCommand(),
                template.toString(),
                "--destination=/s/f",
                "--perms=0440",
                "--delimiters",
                "[[",
                "]]",
                "--write");

        // Terraform's templatefile would take either of the two for its own.
        assertThat(template)
                .content()
                .contains("\"/s/f.sources\" \"\" \"\" \"0640\" -]]")
                .doesNotContain("${", "%{");
    }

    @Test
    void leavesAloneWhatNeedsNothing() throws IOException {
        Files.writeString(template, "{{ env \"secret\" }} {{/* secret \"a/b\" */}}");
        assertThat(adopt("--check").err()).contains("reads no secret", "Nothing to change");

        Files.write(
                template,
                Files.readAllBytes(Path.of(System.getProperty("leasewatch.root"), "infra/agent/mixed.ctmpl")));
        assertThat(adopt("--check").err()).contains("writes a sources file itself", "Nothing to change");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '\'', textBlock = """
            env_template "A" { contents = "x" }                                 | renders no file
            template { source = "app.ctmpl" destination = "/b" }                | --map
            template { contents = "CALL" destination = "${DIR}/b" }             | --destination FILE
            template { contents = "CALL" destination = "/dev/stdout" }          | is not a file
            template { contents = "CALL" }                                      | no destination
            template { destination = "/b" }                                     | either source or contents
            template { contents = "CALL" destination = "/b" perms = "rw" }      | not a file mode
            template { contents = "CALL" destination = "/b" sandbox_path = "/c" } | widen sandbox_path
            template { contents = "CALL" destination = "/b" function_denylist = ["writeToFile"] } | take it off
            template { contents = "CALL" destination = "/b" right_delimiter = "))" } | such as [[
            template { contents = "hunter2 {{ end }}" destination = "/b" }      | agent.hcl:5: line 1 of the template
            template { contents = "{{ if hunter2 }}" destination = "/b" }       | no end
            template { contents = hunter2 }                                     | line 5 has a value that is not in quotes
            {% for hunter2 in templates %}                                      | a tool generates it
            """)
    void refusesWithTheWayOutAndTouchesNoFile(String more, String advice) throws IOException {
        Files.writeString(config, STANZA + more.replace("CALL", "{{ secret `a/b` }}"));

        Run run = adopt("--write");

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains(advice).doesNotContain("hunter2").hasLineCount(1);
        assertThat(template).hasContent(TEMPLATE);
    }

    @ParameterizedTest
    @CsvSource({"^,text before", "\\z,was edited", "(?=\\{\\{- /\\* Added),was edited"})
    void neverDropsWhatWasTypedOutsideTheBody(String place, String advice) throws IOException {
        adopt("--write");
        String edited = Files.readString(template).replaceFirst(place, "{{ secret \"kv/b\" }}");
        Files.writeString(template, edited);

        assertThat(adopt("--write").err()).contains(advice);
        assertThat(adopt("--undo", "--write").status()).isEqualTo(2);
        assertThat(template).hasContent(edited);
    }

    @Test
    void aHeredocKeepsItsOwnLineEnds() throws IOException {
        String mixed = "# saved on Windows\r\ntemplate {\ndestination = \"/a\"\ncontents = <<E\n" + TEMPLATE + "E\n}\n";
        Files.writeString(config, mixed);

        adopt("--write");
        adopt("--undo", "--write");

        assertThat(Files.readString(config)).isEqualTo(mixed);
    }

    @Test
    void refusesPastItsLimits() throws IOException {
        Files.writeString(config, STANZA.repeat(501));
        assertThat(adopt().err()).contains("more than 500 templates");
        Files.writeString(config, STANZA);
        Files.writeString(template, "{{ if 1 }}".repeat(101));
        assertThat(adopt().err()).contains("more than 100 deep");
        Files.writeString(template, "{{ " + "(".repeat(101));
        assertThat(adopt().err()).contains("more than 100 deep");
        Files.writeString(template, TEMPLATE + " ".repeat(1 << 20));
        assertThat(adopt().err()).contains("over 1 MiB");
        Files.writeString(template, TEMPLATE, StandardCharsets.UTF_16);
        assertThat(adopt().err()).contains("save it as UTF-8");
        Files.writeString(config, "a = " + "[".repeat(100_000));
        assertThat(adopt().err()).contains("more than 100 deep");
    }

    private Run adopt(String... options) {
        return Run.of(
                new AdoptCommand(),
                Stream.concat(Stream.of(config.toString()), Stream.of(options)).toArray(String[]::new));
    }
}
