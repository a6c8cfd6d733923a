package io.leasewatch.cli.adopt;

import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.UserError;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class LexerPropertiesTest {
    private static final String FOOTER = Footer.write(
            List.of(new Target("/secrets/f", 0644, Delimiters.USUAL, false)),
            AgentSettings.UNKNOWN,
            TokenLookup.IF_ALLOWED);

    /** In these templates each real call reads the path {@code "@"}, so the calls can be counted without a lexer. */
    @Provide
    Arbitrary<String> templates() {
        Arbitrary<String> pipeline = Arbitraries.recursive(
                () -> Arbitraries.of(
                        "secret \"@\"",
                        "\"@\" | secret",
                        "pkiCert \"@\" `a}}`",
                        "print \"secret }} \\\" {{\"",
                        "$.secret",
                        "'\"'",
                        "secrets \"a\"",
                        "$x:=secret\n\"@\"|toJSON"),
                inner -> Arbitraries.oneOf(
                        inner.map(it -> "secret (print \"@\" (" + it + ").Data).X \"ttl=1\""),
                        inner.map(it -> "print (" + it + ") | toJSON")),
                0,
                2);
        Arbitrary<String> leaf = Arbitraries.oneOf(
                Arbitraries.of(
                        "",
                        " ",
                        "\n",
                        "\r\n",
                        "secret \"a\" ",
                        "}",
                        "} }",
                        "${X}",
                        "\\",
                        "\u00e9",
                        "  EOH\n",
                        "\"",
                        "{{/* secret \"a\" }} */}}"),
                action(pipeline));
        Arbitrary<String> text = Arbitraries.recursive(
                () -> joined(leaf),
                inner -> joined(Arbitraries.oneOf(leaf, closed(pipeline.map(it -> "with " + it), inner))),
                0,
                2);
        return joined(Arbitraries.oneOf(text, closed(Arbitraries.just("define \"part\""), text)))
                .flatMap(body -> Arbitraries.of(body, body + "{"));
    }

    @Property(seed = "1", tries = 400)
    void everyCallIsTappedAndUndoingGivesTheTemplateBack(@ForAll("templates") String text) {
        String adopted = Template.read(text, Delimiters.USUAL).adopted(FOOTER);

        for (String helper : List.of("\"leasewatch.path\"", "\"leasewatch.note\"")) {
            assertThat(count(adopted, helper) - count(FOOTER, helper)).isEqualTo(count(text, "\"@\""));
        }
        assertThat(Template.read(adopted, Delimiters.USUAL).text()).isEqualTo(text);
    }

    @Provide
    Arbitrary<String> literals() {
        return Arbitraries.of(
                "\"a\"\n",
                "\"a\", b = 1",
                "<<EOH\na\nEOH\n",
                "<<EOH\n  a\n  EOH\n",
                "<<-EOH\n  a\n  EOH\n",
                "<<-EOH\na\n  EOH\n");
    }

    @Property(seed = "2", tries = 400)
    void anyValueCanBeWrittenInPlaceOfAnyOther(@ForAll("literals") String literal, @ForAll("templates") String text) {
        String file = "before = 1\ncontents = " + literal + " after = 2";
        String value = text + "${ \"x" + text + "\n";
        Hcl.Scalar old = HclReader.read(file).scalar("contents").orElseThrow();

        Hcl.Block read = HclReader.read(file.substring(0, old.start())
                + HclStrings.replacement(file, old, value, false)
                + file.substring(old.end()));

        assertThat(read.text("contents")).contains(value);
        assertThat(read.text("after")).contains("2");
    }

    @Provide
    Arbitrary<String> scraps() {
        return Arbitraries.of(
                        "{{",
                        "}}",
                        "{{- ",
                        " -}}",
                        "/*",
                        "*/",
                        "\"",
                        "`",
                        "'",
                        "\\",
                        "(",
                        ")",
                        "|",
                        " ",
                        "\n",
                        "secret",
                        "end",
                        "define",
                        "if",
                        "{",
                        "}",
                        "[",
                        "]",
                        "=",
                        "${",
                        "<<",
                        "-",
                        "EOH",
                        "template",
                        "#",
                        ",",
                        "u12",
                        "\"a\"")
                .list()
                .ofMaxSize(14)
                .map(pieces -> String.join("", pieces));
    }

    @Property(seed = "3", tries = 3000)
    void anyTextIsReadOrRefusedWithItsLine(@ForAll("scraps") String text) {
        List<Runnable> readers = List.of(
                () -> HclReader.read(text),
                () -> Template.read("{{ " + text + " }}", Delimiters.USUAL).adopted(FOOTER));
        for (Runnable reader : readers) {
            try {
                reader.run();
            } catch (UserError e) {
                assertThat(e).hasMessageMatching("line \\d+ .*; .*");
            }
        }
    }

    private static Arbitrary<String> action(Arbitrary<String> inside) {
        return Combinators.combine(Arbitraries.of("{{", "{{ ", "{{- "), inside, Arbitraries.of("}}", " }}", "\n-}}"))
                .as((left, words, right) -> left + words + right);
    }

    private static Arbitrary<String> closed(Arbitrary<String> opener, Arbitrary<String> body) {
        return Combinators.combine(action(opener), body, action(Arbitraries.just("end")))
                .as((open, inside, end) -> open + inside + end);
    }

    private static Arbitrary<String> joined(Arbitrary<String> piece) {
        return piece.list().ofMaxSize(4).map(pieces -> String.join("", pieces));
    }

    private static int count(String text, String part) {
        return (text.length() - text.replace(part, "").length()) / part.length();
    }
}
