def test_a_set_has_a_page_and_is_listed(signed_in, root, case):
    client, address = signed_in(root), case.case_set.get_absolute_url()
    assert address in client.get("/sets/").text
    assert "1 case · 1 with a key · policy v1" in client.get(address).text
