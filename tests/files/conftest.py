import openpyxl
import pytest


@pytest.fixture
def saved(tmp_path):
    """Saves text, bytes, or a workbook given as rows by sheet, and gives its path."""

    def save(content, name="reviews.csv", encoding="utf-8"):
        path = tmp_path / name
        if isinstance(content, dict):
            workbook = openpyxl.Workbook()
            workbook.remove(workbook.active)
            for title, rows in content.items():
                sheet = workbook.create_sheet(title)
                for row in rows:
                    sheet.append(row)
            workbook.save(path)
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return save
