import numpy as np
import pytest
from matplotlib.figure import Figure

from nntoolbox.porter import ScriptError


@pytest.fixture
def drawn(run, monkeypatch):
    """Run a script, and return the Matplotlib axes of each figure that it leaves."""
    figures = []
    monkeypatch.setattr(Figure, "savefig", lambda figure, *_, **__: figures.append(figure.axes))

    def drawn(source):
        run(source)
        return figures

    return drawn


def test_lines_styles_and_labels(drawn):
    [[ax]] = drawn(r"""
        plot(1:3, [4 5 6], 'r--o', 1:2, [7 8], 'LineWidth', 2); grid on
        title({'R^2', '\alpha costs $5 or $6'}); xlabel('x')
        legend('a', 'b', 'Location', 'NorthWest')
        axis([0 4 -inf 9]); set(gca, 'XTick', 1:2, 'XTickLabel', {'one', 'two'})
    """)
    first, second = ax.lines
    assert first.get_xydata().tolist() == [[1, 4], [2, 5], [3, 6]]
    assert (first.get_color(), first.get_linestyle(), first.get_marker()) == ("red", "--", "o")
    assert (second.get_linewidth(), second.get_color()) == (2, "#0072bd")
    assert ax.get_title() == "R²\nα costs \\$5 or \\$6"
    assert [label.get_text() for label in ax.get_legend().texts] == ["a", "b"]
    assert [label.get_text() for label in ax.get_xticklabels()] == ["one", "two"]
    assert (*ax.get_xlim(), ax.get_ylim()[1]) == (0, 4, 9)


@pytest.mark.parametrize(
    ("source", "lines"),
    [
        ("plot(1:3); plot(1:2)", 1),
        ("plot(1:3); hold on; plot(1:2); plot(1)", 3),
        ("hold; plot(1:3); plot(1:2); hold off", 2),
        ("plot(ones(4, 3))", 3),
        ("plot(1:3, ones(4, 3))", 4),
        ("plot(1, [1 2])", 2),
        ("plot([], [])", 0),
        ("h = plot(ones(2)); delete(h(1))", 1),
        ("plot(1:3); line([0 1], [1 0]); yline(2)", 3),
    ],
)
def test_how_many_lines_are_left(drawn, source, lines):
    [[ax]] = drawn(source)
    assert len(ax.lines) == lines


def test_a_pies_legend_names_each_slice(drawn):
    [[ax]] = drawn("pie([1 2 3]); legend('a', 'b', 'c')")
    key = ax.get_legend()
    assert [label.get_text() for label in key.texts] == ["a", "b", "c"]
    assert [p.get_facecolor() for p in key.get_patches()] == [p.get_facecolor() for p in ax.patches]


def test_figures_and_subplots(drawn):
    first, second = drawn("""
        figure; subplot(2, 2, 1); plot(1); subplot(222); subplot(2, 2, [3 4])
        subplot(2, 2, 1); title('a')
        figure(5); plot(1); subplot(1, 2, 1); yyaxis right; plot(2)
        figure; close
    """)
    assert [len(first), len(second)] == [3, 2]
    assert [ax.get_title() for ax in first if ax.lines] == ["a"]


def test_properties_can_be_read_and_assigned(run):
    found = run("""
        h = plot([1 2; 3 4]); set(h(1), 'YData', [5 6]); h(2).LineWidth = 3;
        y = get(h(1), 'ydata'); width = h(2).LineWidth;
        ax = gca; ax.XLabel.String = 'abc'; n = numel(get(get(ax, 'XLabel'), 'String'));
        lines = numel(findobj(gca, 'Type', 'line')); limits = ylim; close all
    """)
    assert np.asarray(found["y"]).tolist() == [[5, 6]]
    assert (found["width"], found["n"], found["lines"]) == (3, 3, 2)
    assert found["limits"][1] <= 2 < 6 <= found["limits"][2]


@pytest.mark.parametrize(
    "source",
    [
        "semilogy(1:3); hold on; stairs(1:3); stem(1:3, 'filled'); area(1:3)",
        "bar([1 2; 3 4], 'stacked'); hold on; barh(1:2, 0.5, 'r'); errorbar(1:2, [1 1])",
        "hist(v, 3); hold on; histogram(v); histfit(v); boxplot(v)",
        "scatter(v, v, 9, v, 'filled'); colorbar; hold on; gscatter(v, v, v > 2)",
        "plot3(v, v, v); hold on; scatter3(v, v, v); mesh(Z); surf(v, v, Z); view(10, 20)",
        "contour(Z, 3); hold on; contourf(v, v, Z); pcolor(Z); quiver(v, v, v, v); colormap jet",
        "image(Z); hold on; imagesc(Z, [0 9]); imshow(Z > 5)",
        "confusionchart([1 2], [1 1])",
        "pie(v)",
        "polar(v, v)",
        "bar3(Z)",
        "pareto(v); hold on; spy(Z); voronoi(v, Z(1, :)); surface(Z, 'FaceColor', 'r')",
        "fill(v, Z(1, :), 'g'); rectangle('Position', v); text(1, 1, 'a'); hold on; fplot(@sin)",
        "plotyy(v, v, v, -v)",
    ],
)
def test_every_kind_of_chart_is_drawn(drawn, capsys, source):
    [axes] = drawn(f"v = 1:4; Z = magic(4); {source}")
    assert axes[0].has_data()
    assert not capsys.readouterr().err


def test_vectors_of_different_lengths_are_refused_on_their_line(run):
    with pytest.raises(ScriptError, match=r"1×3 and 1×2 do not agree for a plot.\n  at main.m:2"):
        run("x = 1:3;\nplot(x, 1:2)")


def test_a_figure_that_cannot_be_drawn_does_not_cost_the_others(run, tmp_path):
    with pytest.raises(Exception, match="Figure 1 could not be drawn"):
        run("h = plot(1:2); set(h, 'YData', 1:3); figure; plot(1)")
    assert [path.name for path in (tmp_path / "figures").iterdir()] == ["figure2.png"]


def test_saveas_and_print_write_pictures(run, tmp_path):
    run("plot(1:3); saveas(gcf, 'a.png'); print('-dpdf', 'b'); close")
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    assert (tmp_path / "b.pdf").read_bytes().startswith(b"%PDF")


def test_both_sides_of_a_plot_share_one_legend(drawn):
    [[left, right]] = drawn("plot(1:3); yyaxis right; plot(1:2); legend('a', 'b')")
    assert [label.get_text() for label in right.get_legend().texts] == ["a", "b"]
    assert left.lines[0].get_color() != right.lines[0].get_color()


def test_a_layout_has_a_title_of_its_own(drawn):
    [[ax]] = drawn(r"t = tiledlayout(1, 1); nexttile; title('\sigma_c'); title(t, 'all')")
    assert (ax.get_title(), ax.figure.get_suptitle()) == (r"σ$_{\mathregular{c}}$", "all")


def test_a_formula_in_text_is_plotted(drawn):
    [[ax]] = drawn("ezplot('x^2', [0 3]); hold on; fplot('sin', [0 1]); refline(2, 1)")
    assert [line.get_ydata()[-1] for line in ax.lines[:2]] == pytest.approx([9, np.sin(1)])
    assert ax.lines[2].get_ydata() == pytest.approx(2 * ax.lines[2].get_xdata() + 1)


def test_set_gives_each_handle_its_row_of_a_cell(run):
    assert run("h = plot(eye(2)); set(h, {'LineWidth'}, {2; 3}); w = h(2).LineWidth;")["w"] == 3


def test_a_toolbox_plot_that_refuses_its_data_is_named(drawn, capsys):
    [axes] = drawn("subplot(121); plotpv([1 2], [1 0 1]); subplot(122); plot(1:3)")
    assert len(axes[1].lines) == 1
    assert "plotpv could not be drawn" in capsys.readouterr().err


def test_plotconfusion_takes_categories(drawn):
    [[ax]] = drawn("plotconfusion(categorical([1 2 2 2]), categorical([2 2 2 2]))")
    assert "75.0%" in [label.get_text() for label in ax.texts]
